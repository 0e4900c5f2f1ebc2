-- +goose Up
CREATE TABLE projects (
    id      TEXT PRIMARY KEY,
    dir     TEXT NOT NULL UNIQUE,
    trusted INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE threads (
    id         TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    title      TEXT NOT NULL,
    kind       TEXT NOT NULL,
    access     TEXT NOT NULL,
    folder     TEXT NOT NULL,
    branch     TEXT NOT NULL,
    url        TEXT NOT NULL,
    agent      TEXT NOT NULL,
    session    TEXT NOT NULL,
    choices    TEXT NOT NULL,
    in_turn    INTEGER NOT NULL,
    active_at  INTEGER NOT NULL
);

CREATE TABLE entries (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id  TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    payload    TEXT NOT NULL,
    revision   INTEGER NOT NULL DEFAULT 1,
    created_at INTEGER NOT NULL
);
CREATE INDEX entries_by_thread ON entries (thread_id, id);

CREATE TABLE drafts (
    thread_id TEXT PRIMARY KEY REFERENCES threads (id) ON DELETE CASCADE,
    draft     TEXT NOT NULL
);

CREATE TABLE preferences (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
