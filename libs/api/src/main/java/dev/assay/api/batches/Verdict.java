package dev.assay.api.batches;

import dev.assay.core.Labelled;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one batch fared against one major version of its contract. It is given once and never changes.
 *
 * @param runId the run that gave it; null if it is inherited
 * @param rejections most rows first
 * @param newColumns in the batch but not in the contract; bronze keeps them
 * @param missingColumns optional in the contract and not in the batch
 */
public record Verdict(
        String dataset,
        int major,
        long batchId,
        String contractVersion,
        @Nullable String runId,
        Status status,
        @Nullable String blockedBecause,
        RowCounts rows,
        List<Rejection> rejections,
        List<String> newColumns,
        List<String> missingColumns) {

    public enum Status implements Labelled {
        PUBLISHED,
        BLOCKED,
        /** An earlier major accepted the batch, and this one's table was built with it. Its counts are zero. */
        INHERITED
    }

    public static Verdict inherited(String dataset, int major, long batchId, String contractVersion) {
        return new Verdict(
                dataset,
                major,
                batchId,
                contractVersion,
                null,
                Status.INHERITED,
                null,
                RowCounts.NONE,
                List.of(),
                List.of(),
                List.of());
    }

    public TableName table() {
        return TableName.versioned(Layer.SILVER, dataset, major);
    }

    public boolean blocked() {
        return status == Status.BLOCKED;
    }
}
