-- The events that the endpoint has yet to take.
CREATE TABLE lineage_events (
    position  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id    text        NOT NULL,
    event     text        NOT NULL,
    failures  integer     NOT NULL DEFAULT 0,
    queued_at timestamptz NOT NULL
);

CREATE INDEX lineage_events_in_turn ON lineage_events (failures, position);
