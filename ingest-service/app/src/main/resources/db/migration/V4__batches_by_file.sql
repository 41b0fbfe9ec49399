-- A drop folder looks up what last came under a file's name.
CREATE INDEX batches_by_file ON batches (dataset, (files -> 0 ->> 'name'), batch_id);
