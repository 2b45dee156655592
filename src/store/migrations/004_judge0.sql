-- Submissions to the Judge0 API. Their texts are in base64, since they need not be UTF-8.

CREATE TABLE judge0_submissions (
    id TEXT PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    user_id TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    language_id BIGINT NOT NULL,
    status_id BIGINT NOT NULL,
    size BIGINT NOT NULL, -- of the input and the output
    created_at BIGINT NOT NULL,
    finished_at BIGINT,
    output_json TEXT,
    input_json TEXT NOT NULL
);
CREATE INDEX judge0_submissions_by_user ON judge0_submissions (user_id, id);
CREATE INDEX judge0_submissions_by_age ON judge0_submissions (finished_at);
