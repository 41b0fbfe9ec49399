CREATE INDEX batches_by_delivery ON batches (dataset, delivered_at, batch_id);
