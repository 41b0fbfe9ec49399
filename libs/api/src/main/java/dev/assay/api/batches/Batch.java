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

    /** For a workflow, whose payloads may not grow with the files. The ledger has them all. */
    public Batch abridged() {
        return new Batch(
                dataset,
                batchId,
                idempotencyKey,
                majors,
                landedAt,
                deliveredAt,
                feed,
                List.of(),
                bronze == null ? null : bronze.abridged());
    }

    /** @param path of the unchanged file, below the landing folder */
    public record Original(String name, long bytes, String sha256, String path) {}
}
