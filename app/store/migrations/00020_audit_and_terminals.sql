-- +goose Up
CREATE TABLE audit (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    at        INTEGER NOT NULL,
    ms        INTEGER NOT NULL,
    tool      TEXT NOT NULL,
    summary   TEXT NOT NULL,
    verdict   TEXT NOT NULL,
    error     TEXT NOT NULL
);
CREATE INDEX audit_by_thread ON audit (thread_id, id);

CREATE TABLE inbox (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    message   TEXT NOT NULL
);

CREATE TABLE shell_contexts (
    thread_id TEXT PRIMARY KEY REFERENCES threads (id) ON DELETE CASCADE,
    name      TEXT NOT NULL
);
