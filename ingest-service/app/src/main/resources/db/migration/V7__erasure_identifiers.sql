-- Every dataset in which an unfinished erasure has found its person, since bronze no longer shows that once it is wiped.
ALTER TABLE erasures_put_off RENAME TO erasure_datasets;

-- What the person of an unfinished erasure is known by, sealed under a key that is destroyed when it is complete.
CREATE TABLE erasure_identifiers (
    subject text PRIMARY KEY,
    sealed  text NOT NULL
);
