-- A blocked batch whose files were read again, with other settings, as a new batch.
CREATE TABLE rereads (
    dataset      text   NOT NULL,
    batch_id     bigint NOT NULL,
    read_with    text   NOT NULL,
    new_batch_id bigint NOT NULL,
    PRIMARY KEY (dataset, batch_id, read_with),
    FOREIGN KEY (dataset, batch_id) REFERENCES batches ON DELETE CASCADE
);
