-- Temporal forgets a workflow after its retention period; this is the record that stays.
CREATE TABLE runs (
    position     bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    run_id       text PRIMARY KEY,
    kind         text        NOT NULL,
    request      jsonb       NOT NULL,
    dataset      text,
    batch_id     bigint,
    trace_id     text,
    outcome      json        NOT NULL,
    started_at   timestamptz NOT NULL,
    ended_at     timestamptz,
    -- When each step began, by its name.
    steps        jsonb       NOT NULL DEFAULT '{}',
    counted      boolean     NOT NULL DEFAULT false,
    reported     boolean     NOT NULL DEFAULT false,
    -- How much of it has been put into OpenLineage events: nothing, start or end.
    lineage_told text        NOT NULL DEFAULT 'nothing'
);

CREATE INDEX runs_of_dataset ON runs (dataset, position);
CREATE INDEX unfinished_runs ON runs (position) WHERE ended_at IS NULL;
CREATE INDEX unreported_runs ON runs (position) WHERE ended_at IS NOT NULL AND NOT (counted AND reported);
CREATE INDEX runs_untold_to_lineage ON runs (position) WHERE lineage_told <> 'end';
CREATE INDEX idle_pulls ON runs (position)
    WHERE kind = 'PULL' AND outcome ->> 'status' = 'already_loaded' AND run_id LIKE 'source-%';
