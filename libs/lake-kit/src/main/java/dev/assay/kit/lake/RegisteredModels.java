package dev.assay.kit.lake;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.api.upkeep.Tidied;
import dev.assay.core.TableName;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.gold.ModelTables;
import dev.assay.lakehouse.gold.Rollbacks;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.workflows.api.ModelBuilding;
import io.temporal.activity.Activity;

/** Builds and rolls back models as the registry has them now, from within an activity. */
public final class RegisteredModels implements ModelBuilding {
    private final ModelTables tables;
    private final Rollbacks rollbacks;
    private final Retention retention;
    private final RegistryClient registry;

    public RegisteredModels(Lake lake, Engine engine, RegistryClient registry, Retention retention) {
        this.retention = retention;
        this.tables = new ModelTables(lake, engine);
        this.rollbacks = new Rollbacks(lake, engine);
        this.registry = registry;
    }

    @Override
    public ModelOutcome buildModel(BuildOrder order) {
        return tables.build(order, () -> registry.model(order.table()), ActivityGuard.cancellation());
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
    public Tidied tidyModel(TableName model, boolean dryRun) {
        return tables.tidy(model, retention.versionsBefore(model.layer()), dryRun, ActivityGuard.cancellation());
    }
}
