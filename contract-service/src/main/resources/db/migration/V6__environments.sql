-- Tables that are built beside production. A row comes before its first file and goes after its last.
CREATE TABLE trials (
    id         text PRIMARY KEY,
    -- Until then it is kept although no environment and no rollout has it, since it may still be building.
    busy_until timestamptz NOT NULL,
    -- An erasure or a purge has taken its tables, or is about to.
    void       boolean     NOT NULL DEFAULT false,
    as_of      timestamptz,
    tables     text[]      NOT NULL DEFAULT '{}',
    -- Each is "new=old".
    renames    text[]      NOT NULL DEFAULT '{}',
    -- Each is "table=why".
    troubles   text[]      NOT NULL DEFAULT '{}'
);

CREATE TABLE environments (
    name          text PRIMARY KEY,
    owner         text        NOT NULL,
    applied_at    timestamptz NOT NULL,
    expires_at    timestamptz NOT NULL,
    -- NULL once its tables have been taken; they are built again when it is next read.
    trial         text REFERENCES trials ON DELETE SET NULL,
    -- The project's files that differ from production, and what they define.
    paths         text[]      NOT NULL,
    contents      text[]      NOT NULL,
    changes       text[]      NOT NULL,
    folder        text,
    accepted      text[]      NOT NULL,
    accept_reason text,
    -- Each is "hash subject": production's definitions that the project rests on, as they were.
    basis         text[]      NOT NULL
);
