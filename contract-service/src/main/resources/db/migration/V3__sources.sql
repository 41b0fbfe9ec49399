-- A definition names its secrets as variables, and holds none.
CREATE TABLE sources (
    name       text PRIMARY KEY,
    definition json NOT NULL
);

-- What each of Assay's Temporal Schedules was last made from. Whether one is paused is Temporal's to say.
CREATE TABLE schedules (
    id         text PRIMARY KEY,
    definition text NOT NULL
);

-- How each source's last fetch went. An outage lasts from `failing_since` to the next fetch that has no problem.
CREATE TABLE source_states (
    source        text PRIMARY KEY,
    run_id        text        NOT NULL,
    fetched_at    timestamptz NOT NULL,
    failing_since timestamptz,
    problem       json
);
