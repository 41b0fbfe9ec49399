-- The runs that a change to the registry needs, written in that change's transaction.
-- A refresh leaves once it has started, and a purge once it has finished.
CREATE TABLE run_outbox (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    revision bigint  NOT NULL,
    kind     text    NOT NULL,
    request  json    NOT NULL,
    -- With the number of failures it names the run, so a request that is sent twice starts one.
    key      uuid    NOT NULL DEFAULT gen_random_uuid(),
    failures integer NOT NULL DEFAULT 0,
    due_at   timestamptz
);
