package dev.assay.api.runs;

import dev.assay.api.checks.Acceptance;
import dev.assay.core.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The input of the workflow {@code Rollback}.
 *
 * @param to one of the table's versions, by its number or its snapshot's id
 */
public record RollbackRequest(
        TableName table,
        long to,
        @Nullable String reason,
        @Nullable Acceptance accept) {}
