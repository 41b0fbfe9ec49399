package dev.assay.registry.planning;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.read.ContractLines;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Finding;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.registry.state.StoredContract;
import dev.assay.registry.state.StoredModel;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.Partitioning;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;

/** Checks that a model's result can be partitioned as its contract asks, and built incrementally if it asks that. */
record PartitionSettings(StoredModel model, StoredContract own, Dataset dataset) {
    Optional<Finding> check(EngineSettings engine, Schema table, Supplier<Scope> inputs) {
        TableSettings settings = dataset.table();
        if (settings.materialized() == TableSettings.Materialized.VIEW
                && !settings.partitionBy().isEmpty()) {
            return Optional.of(inContract("A view stores nothing, so it cannot have partitionBy."));
        }
        try {
            settings.partitionBy().forEach(term -> Partitioning.Field.of(term, table));
        } catch (AssayException e) {
            return Optional.of(inContract(e.usersFault()));
        }
        if (settings.materialized() != TableSettings.Materialized.INCREMENTAL) {
            return Optional.empty();
        }
        try {
            new DuckDbEngine(engine)
                    .increments(new Select(model.sql(), inputs.get(), false, result -> table), new Cancellation())
                    .trace(settings.partitionBy());
            return Optional.empty();
        } catch (AssayException e) {
            return Optional.of(Finding.error(
                    model.file(),
                    e instanceof ParsedSelect.Refusal placed ? placed.line() : 0,
                    model.table() + " cannot be incremental by " + settings.partitionBy() + ": " + e.usersFault()
                            + " Change the SQL, or set `materialized: table`."));
        }
    }

    private Finding inContract(String message) {
        int line = ContractLines.of(own.stored().source(), dataset.name()).ofSetting(Setting.PARTITION_BY);
        return Finding.error(own.stored().file(), line, message);
    }
}
