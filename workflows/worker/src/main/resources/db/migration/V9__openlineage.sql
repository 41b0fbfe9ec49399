-- How much of a run has been put into OpenLineage events: nothing, start or end.
ALTER TABLE runs ADD COLUMN lineage_told text NOT NULL DEFAULT 'end';
ALTER TABLE runs ALTER COLUMN lineage_told SET DEFAULT 'nothing';

CREATE INDEX runs_untold_to_lineage ON runs (position) WHERE lineage_told <> 'end';

-- The events that the endpoint has yet to take.
CREATE TABLE lineage_events (
    position  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id    text        NOT NULL,
    event     text        NOT NULL,
    failures  integer     NOT NULL DEFAULT 0,
    queued_at timestamptz NOT NULL
);

CREATE INDEX lineage_events_in_turn ON lineage_events (failures, position);
