package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.registry.Model;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.maintenance.FileCheck;
import dev.assay.tables.Lake;
import java.util.Collection;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes a build that fails on a lost or damaged file say so, and fail alone. */
public record DamageReport(Lake lake, Engine engine, Cancellation cancellation) {
    public ModelOutcome of(TableName table, Supplier<Model> model, Supplier<ModelOutcome> build) {
        FileCheck files = new FileCheck(lake, engine, cancellation);
        Supplier<Collection<TableName>> involved =
                () -> Stream.concat(model.get().inputs().stream().map(Model.Input::table), Stream.of(table))
                        .toList();
        try {
            ModelOutcome outcome = files.diagnosing(involved, build);
            // DuckDB words some damage as it does a fault of the SQL.
            if (outcome.status() == ModelOutcome.Status.FAILED) {
                files.requireWhole(involved.get());
            }
            return outcome;
        } catch (AssayException e) {
            if (e.code() != ErrorCode.TABLE_DAMAGED) {
                throw e;
            }
            return ModelOutcome.notBuilt(table, ModelOutcome.Status.FAILED, e.getMessage())
                    .with(Tidied.failed(table, e));
        }
    }
}
