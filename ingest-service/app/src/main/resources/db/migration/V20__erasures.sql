-- Each erasure that has destroyed its keys, or is being replayed after a restore. Only keyed hashes stand for the person.
CREATE TABLE erasures (
    subjects    text[] PRIMARY KEY,
    kind        text   NOT NULL,
    replayed_by text
);
