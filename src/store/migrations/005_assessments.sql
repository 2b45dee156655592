-- Hiring assessments. Deleting an application deletes all of its work.

CREATE TABLE job_postings (
    id TEXT PRIMARY KEY,
    organisation_id TEXT NOT NULL REFERENCES organisations,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX job_postings_by_organisation ON job_postings (organisation_id, id);

CREATE TABLE applications (
    id TEXT PRIMARY KEY,
    job_id TEXT NOT NULL REFERENCES job_postings,
    organisation_id TEXT NOT NULL REFERENCES organisations,
    candidate_id TEXT NOT NULL REFERENCES users,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (job_id, candidate_id)
);
CREATE INDEX applications_by_organisation ON applications (organisation_id, id);
CREATE INDEX applications_by_candidate ON applications (candidate_id);

-- What the catalogue's challenges are to assessments. One without a row is a draft.
CREATE TABLE publications (
    challenge_id TEXT PRIMARY KEY REFERENCES challenges,
    version_id TEXT, -- what new assessments get
    is_active INTEGER NOT NULL DEFAULT 0,
    validation_json TEXT
);

CREATE TABLE assessments (
    id TEXT PRIMARY KEY,
    application_id TEXT NOT NULL REFERENCES applications ON DELETE CASCADE,
    organisation_id TEXT NOT NULL,
    candidate_id TEXT NOT NULL,
    sitting_id TEXT NOT NULL, -- those of one sitting share a clock, and a lock
    challenge_id TEXT NOT NULL REFERENCES challenges,
    version_id TEXT NOT NULL REFERENCES challenge_versions,
    challenge_version BIGINT NOT NULL,
    challenge_title TEXT NOT NULL,
    languages_json TEXT NOT NULL,
    language TEXT NOT NULL, -- the last one used
    status TEXT NOT NULL,
    assigned_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    duration_minutes BIGINT,
    started_at BIGINT,
    deadline_at BIGINT NOT NULL,
    submitted_at BIGINT,
    grading_id TEXT, -- the attempt that is being graded; there is never a second
    result_id TEXT, -- the attempt that counts
    decision TEXT,
    extra_time_reason TEXT,
    client_fingerprint TEXT,
    run_count BIGINT NOT NULL DEFAULT 0,
    UNIQUE (application_id, challenge_id)
);
CREATE INDEX assessments_by_organisation ON assessments (organisation_id, id);
CREATE INDEX assessments_by_candidate ON assessments (candidate_id, id);
CREATE INDEX assessments_by_sitting ON assessments (sitting_id);
CREATE INDEX assessments_by_challenge ON assessments (challenge_id);
CREATE INDEX assessments_by_deadline ON assessments (status, deadline_at);

CREATE TABLE assessment_drafts (
    assessment_id TEXT NOT NULL REFERENCES assessments ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    language TEXT NOT NULL,
    code TEXT NOT NULL,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (assessment_id, revision)
);

CREATE TABLE assessment_runs (
    id TEXT PRIMARY KEY,
    assessment_id TEXT NOT NULL REFERENCES assessments ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    run_json TEXT NOT NULL
);
CREATE INDEX assessment_runs_by_assessment ON assessment_runs (assessment_id, id);

-- A row for each type and minute.
CREATE TABLE integrity_events (
    assessment_id TEXT NOT NULL REFERENCES assessments ON DELETE CASCADE,
    type TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    occurrences BIGINT NOT NULL,
    characters BIGINT NOT NULL,
    PRIMARY KEY (assessment_id, type, created_at)
);

CREATE TABLE regrades (
    id TEXT PRIMARY KEY,
    challenge_id TEXT NOT NULL REFERENCES challenges,
    organisation_id TEXT, -- NULL for an admin's, which covers them all
    challenge_version BIGINT NOT NULL,
    reason TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

-- Of hidden tests, only counts and totals are ever stored.
CREATE TABLE assessment_attempts (
    id TEXT PRIMARY KEY,
    assessment_id TEXT NOT NULL REFERENCES assessments ON DELETE CASCADE,
    attempt_number BIGINT, -- NULL while it is only a regrade's preview
    kind TEXT NOT NULL,
    is_shown INTEGER NOT NULL, -- to the candidate
    regrade_id TEXT REFERENCES regrades,
    replaces_id TEXT, -- the result that a regrade would replace
    origin_id TEXT NOT NULL, -- the first attempt with this code: itself, unless it is a regrade
    version_id TEXT NOT NULL REFERENCES challenge_versions,
    challenge_version BIGINT NOT NULL,
    language TEXT NOT NULL,
    code TEXT NOT NULL,
    code_hash TEXT NOT NULL,
    notes TEXT NOT NULL,
    run_id TEXT NOT NULL,
    submitted_at BIGINT NOT NULL,
    graded_at BIGINT,
    verdict TEXT,
    score DOUBLE PRECISION, -- NULL unless the verdict is trusted
    tests_score DOUBLE PRECISION,
    rubric_score DOUBLE PRECISION,
    rubric_json TEXT NOT NULL DEFAULT '[]',
    rubric_version TEXT NOT NULL DEFAULT '',
    runner_version TEXT NOT NULL DEFAULT '',
    yardstick TEXT NOT NULL DEFAULT '',
    run_json TEXT,
    hidden_passed BIGINT NOT NULL DEFAULT 0,
    hidden_total BIGINT NOT NULL DEFAULT 0,
    time_ms DOUBLE PRECISION NOT NULL DEFAULT 0,
    memory_kb BIGINT NOT NULL DEFAULT 0,
    integrity_risk BIGINT NOT NULL DEFAULT 0,
    similarity_score DOUBLE PRECISION,
    decision TEXT,
    ai_feedback_json TEXT,
    UNIQUE (assessment_id, attempt_number)
);
CREATE INDEX assessment_attempts_by_regrade ON assessment_attempts (regrade_id);
CREATE INDEX assessment_attempts_by_time ON assessment_attempts (graded_at);

CREATE TABLE risk_flags (
    attempt_id TEXT NOT NULL REFERENCES assessment_attempts ON DELETE CASCADE,
    place BIGINT NOT NULL,
    type TEXT NOT NULL,
    line BIGINT,
    message TEXT NOT NULL,
    is_shown INTEGER NOT NULL, -- to the candidate
    PRIMARY KEY (attempt_id, place)
);

CREATE TABLE assessment_reviews (
    id TEXT PRIMARY KEY,
    assessment_id TEXT NOT NULL REFERENCES assessments ON DELETE CASCADE,
    reviewer_id TEXT NOT NULL REFERENCES users,
    decision TEXT NOT NULL,
    note TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX assessment_reviews_by_assessment ON assessment_reviews (assessment_id, id);

-- Each challenge's rows are numbered without gaps, so a server's index reads only those that are
-- new to it. An erased answer therefore leaves an empty row.
CREATE TABLE answer_prints (
    challenge_id TEXT NOT NULL REFERENCES challenges,
    number BIGINT NOT NULL,
    answer_id TEXT UNIQUE, -- an attempt's id or a sample's
    prints TEXT NOT NULL,
    PRIMARY KEY (challenge_id, number)
);

CREATE TABLE assessment_settings (
    name TEXT PRIMARY KEY,
    value TEXT
);
