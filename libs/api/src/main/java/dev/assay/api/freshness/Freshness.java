package dev.assay.api.freshness;

import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A table, held against what is promised of it.
 *
 * @param breach null while every promise is kept; an empty table can be in breach too
 * @param deadline the promise that is broken, else the next to fall due; null for an unbuilt model with none of its own
 */
public record Freshness(
        TableName table,
        @Nullable TableName alias,
        State state,
        @Nullable Deadline deadline,
        @Nullable Breach breach,
        @Nullable Double shareInSla) {

    public enum State implements Labelled {
        FRESH,
        STALE,
        EMPTY
    }

    /**
     * @param promisedBy the table itself, or one that a model is built from
     * @param asOf how far the data reaches; null if nothing shows that
     */
    public record Deadline(
            TableName promisedBy,
            Sla.Promise promise,
            @Nullable Instant asOf,
            Instant dueAt) {}

    /**
     * @param source the table at which the trouble starts
     * @param batchId the batch that arrived and is not published
     */
    public record Breach(
            Cause cause, TableName source, @Nullable Long batchId, String detail, String nextCommand) {}

    public enum Cause implements Labelled {
        NEVER_ARRIVED,
        BLOCKED,
        /** It arrived, and its run is still going or has failed. */
        UNPUBLISHED,
        /** Batches arrive, but their rows are old. */
        OLD_ROWS,
        /** The model was not built from the newer data that its inputs have. */
        NOT_BUILT,
        /** Only the watch says this: the deadline has passed, and the table cannot be looked at. */
        UNMEASURED
    }
}
