-- The SQL that each model has had, its current one included. `revision` is the registry's.
CREATE TABLE applied_sql (
    model      text   NOT NULL,
    revision   bigint NOT NULL,
    sql        text   NOT NULL,
    author     text,
    applied_at timestamptz,
    PRIMARY KEY (model, revision)
);

-- Who applied these, and when, is not known.
INSERT INTO applied_sql (model, revision, sql) SELECT name, 0, sql FROM models;
