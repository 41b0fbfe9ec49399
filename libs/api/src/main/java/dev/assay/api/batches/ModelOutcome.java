package dev.assay.api.batches;

import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What a run did to one model's table.
 *
 * @param rows in the published table, where the status is built or current
 */
public record ModelOutcome(
        TableName table,
        Status status,
        @Nullable Long rows,
        @Nullable String reason) {

    public enum Status implements Labelled {
        BUILT,
        /** The table was already built from these inputs and this SQL. */
        CURRENT,
        /** One of its inputs has never been loaded. */
        WAITING,
        /** It was rolled back, and is not built until the next apply. */
        HELD,
        /** The last good version stays. */
        FAILED,
        /** Something that it reads failed. */
        SKIPPED
    }

    public static ModelOutcome notBuilt(TableName table, Status status, String reason) {
        return new ModelOutcome(table, status, null, reason);
    }
}
