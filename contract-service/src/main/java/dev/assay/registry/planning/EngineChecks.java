package dev.assay.registry.planning;

import dev.assay.api.registry.Project;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.read.ContractLines;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Fault;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.engine.Cluster.Obstacle;
import dev.assay.engine.EngineRouter;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Says what Spark cannot compute. That is an error where a contract asks for Spark; where only the installation does, the
 * table stays on DuckDB with a warning, so that one project runs on both.
 */
record EngineChecks(Edit edit, EngineRouter router) {
    Optional<Finding> ofDataset(Project.File file, Dataset dataset) {
        int line = ContractLines.of(file.content(), dataset.name()).ofSetting(Setting.ENGINE);
        return check(dataset.name(), dataset.table(), file.path(), line, () -> router.obstacle(dataset));
    }

    /** @param inputs with the model's views spelt out, down to empty tables */
    List<Finding> ofModels(List<StoredModel> models, Function<StoredModel, Scope> inputs) {
        Registry registry = edit.registry();
        Set<TableName> personal = registry.graph().readersOfPersonalData();
        List<Finding> findings = new ArrayList<>();
        for (StoredModel model : models) {
            TableSettings table = registry.settingsOf(model);
            if (!registry.isView(model)) {
                check(
                                model.table().toString(),
                                table,
                                model.file(),
                                0,
                                () -> router.obstacle(
                                        new Select(
                                                model.sql(),
                                                inputs.apply(model),
                                                personal.contains(model.table()),
                                                UnaryOperator.identity()),
                                        table,
                                        new Cancellation()))
                        .ifPresent(findings::add);
            }
        }
        return findings;
    }

    private Optional<Finding> check(
            String name, TableSettings table, String file, int line, Supplier<Optional<Obstacle>> obstacle) {
        if (!router.asksForSpark(table)) {
            return Optional.empty();
        }
        try {
            return obstacle.get()
                    .map(
                            found -> table.engine() == null
                                    ? new Finding(
                                            Finding.Severity.WARNING,
                                            file,
                                            Math.max(line, found.line()),
                                            name + " stays on DuckDB, since it has " + found.what()
                                                    + ". Say so with `engine: duckdb` in its contract.")
                                    : Finding.error(
                                            file,
                                            Math.max(line, found.line()),
                                            name + " cannot run on Spark, since it has " + found.what()
                                                    + ". Set `engine: duckdb` in its contract, or do without; docs/operations/spark.md says what is portable."));
        } catch (AssayException e) {
            return Optional.of(
                    e.code().fault() == Fault.TRANSIENT
                            ? new Finding(
                                    Finding.Severity.WARNING,
                                    file,
                                    line,
                                    name + " could not be tried on Spark. " + e.getMessage())
                            : Finding.error(file, line, name + " asks for Spark. " + e.usersFault()));
        }
    }
}
