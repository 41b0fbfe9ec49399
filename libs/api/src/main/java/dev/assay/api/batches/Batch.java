package dev.assay.api.batches;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the batch ledger.
 *
 * @param batchId rises within a dataset
 * @param majors those that it is for; empty for every live one
 * @param deliveredAt when it was last sent, a repeat included
 * @param bronze null until it is in bronze
 */
public record Batch(
        String dataset,
        long batchId,
        String idempotencyKey,
        List<Integer> majors,
        Instant landedAt,
        Instant deliveredAt,
        Feed feed,
        List<Original> files,
        @Nullable BronzeBatch bronze) {

    /** @param path of the unchanged file, below the landing folder */
    public record Original(String name, long bytes, String sha256, String path) {}
}
