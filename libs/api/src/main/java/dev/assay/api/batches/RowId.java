package dev.assay.api.batches;

/** A row of bronze or of the quarantine, by its {@code _batch_id} and {@code _row}. */
public record RowId(long batchId, long row) {}
