-- How far a database or a topic has been read. It moves in the transaction that lands the batch, and only from the
-- version that the read began with.
CREATE TABLE source_positions (
    source   text   NOT NULL,
    dataset  text   NOT NULL,
    version  bigint NOT NULL DEFAULT 0,
    position json,
    -- The hashes of the rows that a cursor's next read will meet again.
    seen     bytea  NOT NULL DEFAULT '',
    PRIMARY KEY (source, dataset)
);

-- The files of a drop folder that have landed, each by a hash of its path, size and time of modification.
CREATE TABLE source_files (
    source  text NOT NULL,
    dataset text NOT NULL,
    file_id text NOT NULL,
    PRIMARY KEY (source, dataset, file_id)
);

-- Batches that nobody will send again, until a run has seen to them. Events sent over HTTP have no source.
CREATE TABLE unpromoted (
    dataset  text   NOT NULL,
    batch_id bigint NOT NULL,
    source   text,
    PRIMARY KEY (dataset, batch_id),
    FOREIGN KEY (dataset, batch_id) REFERENCES batches ON DELETE CASCADE
);
