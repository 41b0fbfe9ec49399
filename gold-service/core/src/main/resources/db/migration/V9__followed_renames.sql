-- The renames in the catalog that the copies in PostgreSQL have followed.
CREATE TABLE followed_renames (
    revision bigint NOT NULL,
    old_name text   NOT NULL,
    PRIMARY KEY (revision, old_name)
);
