package dev.assay.kit.lake;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.maintenance.FileCheck;
import dev.assay.maintenance.PersonSearch;
import dev.assay.models.BuiltFrom;
import dev.assay.models.ModelTables;
import dev.assay.models.Rollbacks;
import dev.assay.models.StandingModel;
import dev.assay.tables.Lake;
import dev.assay.workflows.api.ModelBuilding;
import io.temporal.activity.Activity;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Builds and rolls back models as the registry has them now, from within an activity. */
public final class RegisteredModels implements ModelBuilding {
    private final ModelTables tables;
    private final Rollbacks rollbacks;
    private final Lake lake;
    private final Engine engine;
    private final Retention retention;
    private final RegistryClient registry;
    private final ApiClient services;
    private final List<Layer> layers;

    public RegisteredModels(
            Lake lake,
            Engine engine,
            RegistryClient registry,
            Retention retention,
            ApiClient services,
            List<Layer> layers) {
        this.services = services;
        this.layers = layers;
        this.lake = lake;
        this.engine = engine;
        this.retention = retention;
        this.tables = new ModelTables(lake, engine);
        this.rollbacks = new Rollbacks(lake, engine);
        this.registry = registry;
    }

    @Override
    public ModelOutcome buildModel(BuildOrder order) {
        Cancellation cancellation = ActivityGuard.cancellation();
        FileCheck files = new FileCheck(lake, engine, cancellation);
        Supplier<Model> model = () -> registry.model(order.table());
        try {
            ModelOutcome outcome =
                    files.diagnosing(() -> tablesOf(model.get()), () -> tables.build(order, model, cancellation));
            // DuckDB words some damage as it does a fault of the SQL.
            if (outcome.status() == ModelOutcome.Status.FAILED) {
                files.requireWhole(tablesOf(model.get()));
            }
            return outcome;
        } catch (AssayException e) {
            if (e.code() != ErrorCode.TABLE_DAMAGED) {
                throw e;
            }
            return ModelOutcome.notBuilt(order.table(), ModelOutcome.Status.FAILED, e.getMessage())
                    .with(Tidied.failed(order.table(), e));
        }
    }

    private static List<TableName> tablesOf(Model model) {
        return Stream.concat(model.inputs().stream().map(Model.Input::table), Stream.of(model.table()))
                .toList();
    }

    @Override
    public TableName rollBackModel(RollbackRequest request) {
        TableName table = registry.model(request.table()).table();
        rollbacks.rollBack(
                new RollbackRequest(table, request.to(), request.reason(), null),
                Activity.getExecutionContext().getInfo().getWorkflowId(),
                ActivityGuard.cancellation());
        return table;
    }

    @Override
    public List<TableName> modelsBuiltFrom(List<String> datasets, List<TableName> models) {
        return new BuiltFrom(lake, layers).any(datasets, models);
    }

    @Override
    public ModelOutcome eraseFromModel(TableName model, EraseRequest request) {
        Cancellation cancellation = ActivityGuard.cancellation();
        Identifiers known = services.privacy().identifiers(request);
        ModelOutcome outcome = registry.directory().entries().stream()
                        .anyMatch(entry -> entry.table().equals(model))
                ? buildModel(BuildOrder.afresh(model, request.accept()))
                : ModelOutcome.notBuilt(model, ModelOutcome.Status.SKIPPED, "it has been removed, and its data kept");
        try {
            StandingModel.Left left = outcome.status() == ModelOutcome.Status.BUILT
                    ? new StandingModel.Left(Objects.requireNonNull(outcome.tidied()), List.of())
                    : new FileCheck(lake, engine, cancellation)
                            .diagnosing(
                                    () -> List.of(model),
                                    () -> new StandingModel(lake, engine, known, cancellation).erase(model));
            return outcome.warned(left.warnings())
                    .with(left.tidied().plus(new PersonSearch(lake, engine, known, cancellation).inModel(model)));
        } catch (AssayException e) {
            return outcome.with(Tidied.failed(model, e));
        }
    }

    @Override
    public Tidied tidyModel(TableName model, boolean dryRun) {
        try {
            return tables.tidy(model, retention.cleanup(dryRun), ActivityGuard.cancellation());
        } catch (AssayException e) {
            return Tidied.failed(model, e);
        }
    }
}
