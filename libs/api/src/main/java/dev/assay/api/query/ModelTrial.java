package dev.assay.api.query;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.checks.Check;
import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a model would become, by a build that nobody could read and that is gone again.
 *
 * @param movement null unless its SQL ran
 */
public record ModelTrial(
        TableName table,
        ModelOutcome.Status status,
        @Nullable String reason,
        List<Check> checks,
        @Nullable Movement movement) {

    /**
     * @param rowsBefore null for a table that was never built
     * @param rowsGone rows of the published table that the new one lacks, by the columns that both have
     * @param totals the sum of each numeric column
     */
    public record Movement(
            @Nullable Long rowsBefore,
            long rowsAfter,
            long rowsNew,
            long rowsGone,
            List<TableColumn> columnsNew,
            List<TableColumn> columnsGone,
            List<Total> totals) {}

    /** As text, so that no digit is lost. */
    public record Total(
            String column,
            @Nullable String before,
            @Nullable String after) {}
}
