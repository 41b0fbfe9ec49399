package dev.assay.api.batches;

import java.util.List;

/** The rows that any live major has in quarantine, of one batch and of its corrections. */
public record QuarantinedRows(List<Range> ranges) {

    /** Neighbouring values of {@code _row}. */
    public record Range(long batchId, long first, long last) {}
}
