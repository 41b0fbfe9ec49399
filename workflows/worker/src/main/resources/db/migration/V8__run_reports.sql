ALTER TABLE runs
    -- When each step began, by its name.
    ADD COLUMN steps    jsonb   NOT NULL DEFAULT '{}',
    ADD COLUMN counted  boolean NOT NULL DEFAULT false,
    ADD COLUMN reported boolean NOT NULL DEFAULT false;

CREATE INDEX unreported_runs ON runs (position) WHERE ended_at IS NOT NULL AND NOT (counted AND reported);
