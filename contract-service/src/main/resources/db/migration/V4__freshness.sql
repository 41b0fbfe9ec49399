-- Each watched table, as it was last measured.
CREATE TABLE sla_states (
    name             text PRIMARY KEY,
    freshness        json,
    look_at          timestamptz NOT NULL,
    unmeasured_since timestamptz
);

-- Its time in and out of SLA. A period in SLA has no cause.
CREATE TABLE sla_periods (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name     text        NOT NULL,
    began_at timestamptz NOT NULL,
    ended_at timestamptz,
    cause    text,
    detail   text,
    told     boolean     NOT NULL DEFAULT false
);

CREATE INDEX sla_periods_of_table ON sla_periods (name, id);
CREATE INDEX sla_periods_by_end ON sla_periods (ended_at);
CREATE UNIQUE INDEX one_open_sla_period ON sla_periods (name) WHERE ended_at IS NULL;

-- The last alert of each kind of failure, so that one which goes on is not told at every run.
CREATE TABLE failure_alerts (
    subject     text        NOT NULL,
    code        text        NOT NULL,
    run_kind    text        NOT NULL,
    last_run    text        NOT NULL,
    untold      bigint      NOT NULL,
    told_at     timestamptz NOT NULL,
    quiet_until timestamptz NOT NULL,
    PRIMARY KEY (subject, code)
);
