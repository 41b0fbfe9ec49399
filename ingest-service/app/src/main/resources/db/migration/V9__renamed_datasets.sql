-- A run that names the old dataset and a batch up to `last_batch_id` means the new one. `revision` is the registry's.
CREATE TABLE renamed_datasets (
    revision      bigint NOT NULL,
    old_name      text   NOT NULL,
    new_name      text   NOT NULL,
    last_batch_id bigint NOT NULL,
    PRIMARY KEY (old_name, revision)
);

ALTER TABLE rereads DROP CONSTRAINT rereads_dataset_batch_id_fkey,
    ADD FOREIGN KEY (dataset, batch_id) REFERENCES batches ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE unpromoted DROP CONSTRAINT unpromoted_dataset_batch_id_fkey,
    ADD FOREIGN KEY (dataset, batch_id) REFERENCES batches ON DELETE CASCADE ON UPDATE CASCADE;
