-- What each batch was like. Those of a major's accepted batches are the baseline for its next one.
CREATE TABLE profiles (
    dataset     text    NOT NULL,
    batch_id    bigint  NOT NULL,
    major       integer NOT NULL,
    has_columns boolean NOT NULL,
    profile     json    NOT NULL,
    PRIMARY KEY (dataset, batch_id, major)
);

CREATE INDEX profiles_with_columns ON profiles (dataset, batch_id) WHERE has_columns;
