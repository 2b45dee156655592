-- Accounts, the queue and the audit log. Ids sort by age; times are milliseconds since 1970.

CREATE TABLE organisations (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

-- Whoever invites an address can accept in its name, so an address proves nothing outside one
-- organisation. A candidate of two employers therefore has two accounts.
CREATE TABLE users (
    id TEXT PRIMARY KEY,
    organisation_id TEXT NOT NULL REFERENCES organisations,
    email TEXT, -- in lower case; NULL for an account that has only tokens
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    password_hash TEXT, -- NULL until an invitation is accepted
    is_disabled INTEGER NOT NULL DEFAULT 0,
    model_quota BIGINT NOT NULL DEFAULT 0, -- requests left on the server's provider keys
    created_at BIGINT NOT NULL,
    UNIQUE (email, organisation_id)
);
CREATE INDEX users_by_organisation ON users (organisation_id, id);

-- Sessions, API tokens and one-time links. Only a digest of each secret is kept.
CREATE TABLE credentials (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    user_id TEXT REFERENCES users ON DELETE CASCADE, -- NULL for the first admin's link
    name TEXT,
    created_at BIGINT NOT NULL,
    expires_at BIGINT
);
CREATE INDEX credentials_by_user ON credentials (user_id, kind, id);
CREATE INDEX credentials_by_expiry ON credentials (expires_at);

CREATE TABLE rate_windows (
    name TEXT PRIMARY KEY,
    minute BIGINT NOT NULL,
    used BIGINT NOT NULL
);

CREATE TABLE servers (
    id TEXT PRIMARY KEY,
    seen_at BIGINT NOT NULL
);

CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL, -- the id of what it works on
    payload_json TEXT,
    owner_id TEXT NOT NULL,
    lane BIGINT NOT NULL,
    priority BIGINT NOT NULL,
    turn BIGINT NOT NULL, -- owners take turns
    server_id TEXT, -- only this server may take it, while it lives
    tries BIGINT NOT NULL DEFAULT 0,
    lease TEXT,
    free_at BIGINT NOT NULL DEFAULT 0 -- when its lease or its back-off ends
);
CREATE INDEX tasks_in_order ON tasks (lane, priority, turn, id);
CREATE INDEX tasks_by_owner ON tasks (owner_id, lane, priority, turn);
CREATE INDEX tasks_by_subject ON tasks (subject);

-- It names people by id alone, so that erasing a person need not change it.
CREATE TABLE audit_log (
    id TEXT PRIMARY KEY,
    created_at BIGINT NOT NULL,
    actor_id TEXT,
    action TEXT NOT NULL,
    subject TEXT,
    details_json TEXT,
    request_id TEXT
);
CREATE INDEX audit_log_by_actor ON audit_log (actor_id, id);
CREATE INDEX audit_log_by_action ON audit_log (action, id);
CREATE INDEX audit_log_by_subject ON audit_log (subject, id);
