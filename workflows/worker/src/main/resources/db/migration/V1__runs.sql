-- Temporal forgets a workflow after its retention period; this is the record that stays.
CREATE TABLE runs (
    position   bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    run_id     text PRIMARY KEY,
    kind       text        NOT NULL,
    request    jsonb       NOT NULL,
    dataset    text,
    batch_id   bigint,
    trace_id   text,
    outcome    json        NOT NULL,
    started_at timestamptz NOT NULL,
    ended_at   timestamptz
);

CREATE INDEX runs_of_dataset ON runs (dataset, position);
CREATE INDEX unfinished_runs ON runs (position) WHERE ended_at IS NULL;
