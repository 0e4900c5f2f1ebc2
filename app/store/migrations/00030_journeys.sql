-- +goose Up
CREATE TABLE journey_drafts (
    thread_id TEXT PRIMARY KEY REFERENCES threads (id) ON DELETE CASCADE,
    draft     TEXT NOT NULL
);

-- A worktree has its own copy of each journey, and so its own results.
CREATE TABLE journey_results (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    folder     TEXT NOT NULL,
    file       TEXT NOT NULL,
    result     TEXT NOT NULL,
    PRIMARY KEY (project_id, folder, file)
);

-- The person lets automatic replays pass the gates of a journey with exactly this content.
CREATE TABLE journey_approvals (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    digest     TEXT NOT NULL,
    PRIMARY KEY (project_id, digest)
);
