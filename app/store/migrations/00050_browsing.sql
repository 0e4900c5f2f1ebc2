-- +goose Up
-- The size, colour scheme and profile that a thread's page is shown in.
CREATE TABLE page_settings (
    thread_id TEXT PRIMARY KEY REFERENCES threads (id) ON DELETE CASCADE,
    settings  TEXT NOT NULL
);

-- The latest visit has the highest id.
CREATE TABLE visits (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    url        TEXT NOT NULL,
    title      TEXT NOT NULL,
    UNIQUE (project_id, url)
);

CREATE TABLE muted_errors (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    label      TEXT NOT NULL,
    PRIMARY KEY (project_id, label)
);
