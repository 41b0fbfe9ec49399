-- One row. Every change to the registry raises it first, which also makes the changes take turns.
CREATE TABLE registry (revision bigint NOT NULL);
INSERT INTO registry VALUES (0);

-- A contract is kept as its author wrote it, and read again wherever it is needed.
CREATE TABLE contract_versions (
    id           text        NOT NULL,
    version      text        NOT NULL,
    revision     bigint      NOT NULL,
    state        text        NOT NULL,
    published_at timestamptz NOT NULL,
    file         text        NOT NULL,
    source       text        NOT NULL,
    PRIMARY KEY (id, version)
);

-- Each has a silver table. `version` is the one that it is under now.
CREATE TABLE majors (
    dataset       text    NOT NULL,
    major         integer NOT NULL,
    contract_id   text    NOT NULL,
    version       text    NOT NULL,
    state         text    NOT NULL,
    deprecated_at timestamptz,
    retires_at    timestamptz,
    PRIMARY KEY (dataset, major)
);

CREATE TABLE models (
    name             text PRIMARY KEY,
    file             text   NOT NULL,
    sql              text   NOT NULL,
    reads            text[] NOT NULL,
    contract_id      text,
    contract_version text,
    -- The tables that its gates read. It is built after them, and they cannot be removed from under it.
    rule_reads       text[] NOT NULL DEFAULT '{}'
);

CREATE TABLE consumers (
    name    text PRIMARY KEY,
    reads   text[] NOT NULL,
    targets text[] NOT NULL
);

-- The topic is "deprecation", or the version in review.
CREATE TABLE acknowledgements (
    dataset  text    NOT NULL,
    major    integer NOT NULL,
    consumer text    NOT NULL,
    topic    text    NOT NULL,
    PRIMARY KEY (dataset, major, consumer, topic)
);

CREATE TABLE history (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at      timestamptz NOT NULL,
    subject text        NOT NULL,
    action  text        NOT NULL,
    detail  text        NOT NULL
);

-- The reasons for rejection and the drifts that have been told, by a hash of each, so that they are told once.
CREATE TABLE told (
    dataset      text        NOT NULL,
    major        integer     NOT NULL,
    fact         text        NOT NULL,
    last_seen_at timestamptz NOT NULL,
    PRIMARY KEY (dataset, major, fact)
);
