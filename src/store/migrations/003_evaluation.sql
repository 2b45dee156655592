-- Challenges, and what was submitted to them.

CREATE TABLE challenges (
    id TEXT PRIMARY KEY,
    organisation_id TEXT NOT NULL, -- '' for the server's own
    suite TEXT NOT NULL, -- '' for none
    slug TEXT NOT NULL,
    visibility TEXT NOT NULL,
    is_archived INTEGER NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    -- The latest version, and what lists show of it.
    version BIGINT NOT NULL DEFAULT 0,
    version_id TEXT,
    title TEXT,
    kind TEXT,
    tags_json TEXT,
    languages_json TEXT,
    search TEXT,
    UNIQUE (organisation_id, suite, slug)
);

CREATE TABLE challenge_labels (
    challenge_id TEXT NOT NULL REFERENCES challenges,
    kind TEXT NOT NULL, -- tag or language
    label TEXT NOT NULL,
    PRIMARY KEY (challenge_id, kind, label)
);

CREATE TABLE challenge_versions (
    id TEXT PRIMARY KEY,
    challenge_id TEXT NOT NULL REFERENCES challenges,
    number BIGINT NOT NULL,
    digest TEXT NOT NULL,
    created_by TEXT,
    created_at BIGINT NOT NULL,
    definition_json TEXT NOT NULL,
    UNIQUE (challenge_id, number)
);

CREATE TABLE suite_runs (
    id TEXT PRIMARY KEY,
    organisation_id TEXT NOT NULL REFERENCES organisations,
    user_id TEXT NOT NULL REFERENCES users,
    name TEXT NOT NULL,
    models_json TEXT NOT NULL,
    options_json TEXT NOT NULL,
    tasks BIGINT NOT NULL,
    samples_per_task BIGINT NOT NULL,
    max_attempts BIGINT NOT NULL,
    total BIGINT NOT NULL,
    done BIGINT NOT NULL DEFAULT 0,
    passed BIGINT NOT NULL DEFAULT 0,
    faults BIGINT NOT NULL DEFAULT 0,
    is_cancelled INTEGER NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    finished_at BIGINT
);
CREATE INDEX suite_runs_by_organisation ON suite_runs (organisation_id, id);

CREATE TABLE suite_run_challenges (
    challenge_id TEXT NOT NULL REFERENCES challenges,
    suite_run_id TEXT NOT NULL REFERENCES suite_runs,
    PRIMARY KEY (suite_run_id, challenge_id)
);

CREATE TABLE submissions (
    id TEXT PRIMARY KEY,
    organisation_id TEXT NOT NULL REFERENCES organisations,
    user_id TEXT NOT NULL REFERENCES users,
    challenge_id TEXT NOT NULL REFERENCES challenges,
    version_id TEXT NOT NULL REFERENCES challenge_versions,
    language TEXT NOT NULL,
    model TEXT, -- NULL for given code
    options_json TEXT NOT NULL,
    key_server TEXT, -- the server whose memory holds the user's own key
    max_attempts BIGINT NOT NULL,
    suite_run_id TEXT REFERENCES suite_runs,
    sample_index BIGINT NOT NULL,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    started_at BIGINT,
    finished_at BIGINT,
    share_token TEXT,
    -- Of the last attempt, but for first_verdict.
    attempt_count BIGINT NOT NULL DEFAULT 0,
    first_verdict TEXT,
    verdict TEXT,
    score DOUBLE PRECISION,
    passed BIGINT,
    total BIGINT,
    tally_json TEXT -- of a suite run's sample: what its leaderboard adds up
);
CREATE INDEX submissions_by_organisation ON submissions (organisation_id, id);
CREATE INDEX submissions_by_status ON submissions (status, id);
CREATE INDEX submissions_by_challenge ON submissions (challenge_id, id);
CREATE INDEX submissions_by_model ON submissions (model, id);
CREATE INDEX submissions_by_language ON submissions (language, id);
CREATE INDEX submissions_by_run ON submissions (suite_run_id, id);
CREATE UNIQUE INDEX submissions_by_share ON submissions (share_token) WHERE share_token IS NOT NULL;

CREATE TABLE attempts (
    submission_id TEXT NOT NULL REFERENCES submissions,
    number BIGINT NOT NULL,
    finished_at BIGINT,
    code TEXT NOT NULL,
    other_files_json TEXT,
    reply_json TEXT, -- without its text
    feedback TEXT,
    results_json TEXT, -- by audience, without their logs
    raw_json TEXT, -- the reply's text and the logs, until the retention ends
    PRIMARY KEY (submission_id, number)
);
CREATE INDEX attempts_to_expire ON attempts (finished_at) WHERE raw_json IS NOT NULL;

-- Counts of finished submissions, so that statistics need not read them all.
CREATE TABLE submission_counts (
    day_at BIGINT NOT NULL,
    model TEXT NOT NULL, -- '' for given code
    language TEXT NOT NULL,
    verdict TEXT NOT NULL,
    count BIGINT NOT NULL,
    PRIMARY KEY (day_at, model, language, verdict)
);
