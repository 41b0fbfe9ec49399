package dev.assay.contracts.model;

import dev.assay.core.Labelled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a dataset's table is kept. From {@code materialized} to {@code schedule} they are for a model's own contract.
 *
 * @param engine null for the installation's
 * @param renamedFrom the name that it had, perhaps with its layer
 */
public record TableSettings(
        boolean history,
        List<PartitionTerm> partitionBy,
        OnErase onErase,
        Materialized materialized,
        boolean serve,
        boolean allowPii,
        @Nullable String publishGroup,
        @Nullable String schedule,
        @Nullable EngineName engine,
        @Nullable String renamedFrom) {
    public static final TableSettings DEFAULTS = new TableSettings(
            false, List.of(), OnErase.DELETE, Materialized.TABLE, true, false, null, null, null, null);

    TableSettings withoutRename() {
        return new TableSettings(
                history, partitionBy, onErase, materialized, serve, allowPii, publishGroup, schedule, engine, null);
    }

    public enum EngineName implements Labelled {
        DUCKDB,
        SPARK
    }

    public enum OnErase implements Labelled {
        DELETE,
        REDACT
    }

    public enum Materialized implements Labelled {
        TABLE,
        INCREMENTAL,
        VIEW
    }
}
