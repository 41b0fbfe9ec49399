package dev.assay.gold;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.core.TableName;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.kit.temporal.TaskQueue;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.gold.ModelTables;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.workflows.api.GoldActivities;
import io.temporal.activity.Activity;
import io.temporal.worker.Worker;
import jakarta.inject.Singleton;

@Singleton
public class ModelActivities implements GoldActivities, TaskQueue {
    private final Lake lake;
    private final ModelTables models;
    private final BuildLog log;
    private final RegistryClient registry;

    ModelActivities(Lake lake, Engine engine, BuildLog log, RegistryClient registry) {
        this.lake = lake;
        this.models = new ModelTables(lake, engine);
        this.log = log;
        this.registry = registry;
    }

    @Override
    public void register(Worker worker) {
        worker.registerActivitiesImplementations(this);
    }

    @Override
    public ModelOutcome buildModel(TableName model) {
        ModelOutcome outcome = models.build(model, () -> registry.model(model), ActivityGuard.cancellation());
        if (outcome.status() == Status.BUILT || outcome.status() == Status.FAILED) {
            log.record(Activity.getExecutionContext().getInfo().getWorkflowId(), outcome);
        }
        return outcome;
    }

    @Override
    public void purgeModel(TableName model) {
        registry.requireRemoved(model);
        lake.purge(model);
        log.forget(model);
    }
}
