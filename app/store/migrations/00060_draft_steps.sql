-- +goose Up
-- A draft has up to 1,000 steps and gains one with each click, so each step has a row.
CREATE TABLE journey_draft_steps (
    thread_id TEXT NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    item      TEXT NOT NULL,
    PRIMARY KEY (thread_id, position)
);

INSERT INTO journey_draft_steps (thread_id, position, item)
SELECT thread_id, coalesce(json_extract(draft, '$.lost'), 0) + step.key, step.value
FROM journey_drafts, json_each(draft, '$.items') AS step
WHERE step.type = 'object';

UPDATE journey_drafts SET draft = json_remove(draft, '$.items');
