-- A dataset goes by its bronze table. Until a rename has finished, its tables may have either name.
CREATE TABLE renames (
    revision bigint    NOT NULL,
    old_name text      NOT NULL,
    new_name text      NOT NULL,
    majors   integer[] NOT NULL,
    finished boolean   NOT NULL,
    PRIMARY KEY (revision, old_name)
);

-- For each dataset in the source that has been renamed since: its name there, "=", and its name now.
ALTER TABLE contract_versions ADD COLUMN renamed text[] NOT NULL DEFAULT '{}';

-- The models and datasets that were removed with their data kept. Nothing can be renamed onto them.
CREATE TABLE kept_tables (name text PRIMARY KEY);

INSERT INTO kept_tables
SELECT subject FROM (
    SELECT DISTINCT ON (subject) subject, action FROM history
    WHERE action IN ('removed', 'purged') AND subject ~ '^(silver|gold|platinum)\.[a-z][a-z0-9_]{0,62}$'
    ORDER BY subject, id DESC) AS last
WHERE action = 'removed' AND subject NOT IN (SELECT name FROM models);
