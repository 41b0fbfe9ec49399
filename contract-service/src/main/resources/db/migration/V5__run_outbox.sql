-- The runs that a change to the registry needs, written in that change's transaction.
-- A refresh leaves once it has started, and a purge once it has finished.
CREATE TABLE run_outbox (
    position bigint GENERATED ALWAYS AS IDENTITY,
    -- With the number of failures it names the run, so a request that is sent twice starts one.
    key      uuid    PRIMARY KEY,
    kind     text    NOT NULL,
    request  json    NOT NULL,
    failures integer NOT NULL DEFAULT 0,
    due_at   timestamptz
);
