package dev.assay.api.batches;

import dev.assay.api.checks.Check;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run did to one model's table.
 *
 * @param rows in the published table, where the status is built or current
 * @param version the one that readers now see; null if there is none, or the model was not reached
 * @param checks its gates, if its SQL was run
 * @param copies its tables in PostgreSQL
 * @param tidied the earlier versions, if they were deleted
 * @param recomputed only for an incremental model that was built
 */
public record ModelOutcome(
        TableName table,
        Status status,
        @Nullable Long rows,
        @Nullable String reason,
        @Nullable Long version,
        List<Check> checks,
        List<ServedCopy> copies,
        @Nullable Recomputed recomputed,
        @Nullable Tidied tidied) {

    public enum Status implements Labelled {
        BUILT,
        /** The table was already built from these inputs and this SQL, or it is a view. */
        CURRENT,
        /** It was never built, and one of its inputs has never been loaded. */
        WAITING,
        /** Its inputs were built from different versions of one table. The run that brings them level builds it. */
        DEFERRED,
        /** It was rolled back, and is not built until the next apply. */
        HELD,
        /** A gate said no. The last good version stays. */
        BLOCKED,
        /** Its SQL failed, or it reads a model that was never built. The last good version stays. */
        FAILED,
        /** Something that it reads was blocked or failed. */
        SKIPPED;

        public boolean stopsDownstream() {
            return this == BLOCKED || this == FAILED || this == SKIPPED;
        }
    }

    public static ModelOutcome notBuilt(TableName table, Status status, String reason) {
        return new ModelOutcome(table, status, null, reason, null, List.of(), List.of(), null, null);
    }

    public ModelOutcome with(Tidied report) {
        return new ModelOutcome(table, status, rows, reason, version, checks, copies, recomputed, report);
    }

    public ModelOutcome warned(List<Check> more) {
        return new ModelOutcome(
                table,
                status,
                rows,
                reason,
                version,
                Stream.concat(checks.stream(), more.stream()).toList(),
                copies,
                recomputed,
                tidied);
    }

    public ModelOutcome served(List<ServedCopy> synced) {
        return new ModelOutcome(table, status, rows, reason, version, checks, synced, recomputed, tidied);
    }
}
