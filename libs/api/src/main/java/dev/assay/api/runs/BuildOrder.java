package dev.assay.api.runs;

import dev.assay.api.checks.Acceptance;
import dev.assay.core.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Asks for one model's table to be brought up to date.
 *
 * @param force builds it even if nothing has changed
 * @param appliedAt when it was applied, which ends the hold of an earlier rollback
 */
public record BuildOrder(
        TableName table,
        @Nullable Acceptance accept,
        boolean force,
        @Nullable Instant appliedAt,
        boolean afresh) {
    public static BuildOrder of(TableName table, @Nullable Acceptance accept) {
        return new BuildOrder(table, accept, false, null, false);
    }

    /** Builds it whole, as its only version. */
    public static BuildOrder afresh(TableName table, @Nullable Acceptance accept) {
        return new BuildOrder(table, accept, true, null, true);
    }
}
