package dev.assay.api.query;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One of the versions that a table has had.
 *
 * @param version rises from 1
 * @param snapshotId as text, since JSON's readers round 64 bits
 * @param batchId in a dataset's tables, the batch that made it
 * @param rollback null unless a rollback made it
 */
public record PublishedVersion(
        long version,
        String snapshotId,
        Instant publishedAt,
        long rows,
        @Nullable Long batchId,
        @Nullable Restored rollback) {

    /** @param to the version whose rows and columns it took */
    public record Restored(long to, String runId, @Nullable String reason) {}
}
