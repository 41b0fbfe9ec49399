-- Whose place in the order a batch takes, who asked for that, and why. NULL for one that came in its own turn.
ALTER TABLE batches ADD COLUMN substitution json;
ALTER TABLE batches ADD COLUMN place bigint NOT NULL
    GENERATED ALWAYS AS (coalesce((substitution ->> 'place')::bigint, batch_id)) STORED;
-- Corrections and dismissals are no deliveries.
ALTER TABLE batches ADD COLUMN amends boolean NOT NULL
    GENERATED ALWAYS AS (coalesce(substitution ->> 'kind' IN ('corrections', 'dismissals'), false)) STORED;

CREATE INDEX batches_by_place ON batches (dataset, place, batch_id);
