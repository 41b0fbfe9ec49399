package dev.assay.gold.app;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.Released;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.client.ApiClient;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.kit.lake.ModelWorkers;
import dev.assay.kit.lake.RegisteredModels;
import dev.assay.kit.lake.Retention;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.kit.temporal.TaskQueue;
import dev.assay.tables.Lake;
import dev.assay.workflows.api.GoldActivities;
import dev.assay.workflows.api.ModelBuilding;
import io.temporal.activity.Activity;
import io.temporal.worker.Worker;
import jakarta.inject.Singleton;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

@Singleton
public class ModelActivities implements GoldActivities, ModelBuilding, TaskQueue {
    private final Lake lake;
    private final RegisteredModels models;
    private final BuildLog log;
    private final RegistryClient registry;
    private final Serving serving;

    ModelActivities(
            Lake lake,
            Engine engine,
            BuildLog log,
            RegistryClient registry,
            Serving serving,
            Retention retention,
            ApiClient services,
            ModelWorkers workers) {
        this.lake = lake;
        this.models = new RegisteredModels(
                lake, engine, registry, retention, services, workers, List.of(Layer.GOLD, Layer.PLATINUM));
        this.log = log;
        this.registry = registry;
        this.serving = serving;
    }

    @Override
    public void register(Worker worker) {
        worker.registerActivitiesImplementations(this, new GoldRenames(lake, registry, log, serving));
    }

    @Override
    public Released releaseModels(ReleaseOrder order) {
        Released released = models.releaseModels(order);
        return Released.of(released.release(), loggedAndServed(released.models()));
    }

    @Override
    public ModelOutcome buildModel(BuildOrder order) {
        return loggedAndServed(models.buildModel(order));
    }

    @Override
    public List<TableName> modelsBuiltFrom(List<String> datasets, List<TableName> others) {
        return models.modelsBuiltFrom(datasets, others);
    }

    @Override
    public ModelOutcome eraseFromModel(TableName model, EraseRequest request) {
        return loggedAndServed(models.eraseFromModel(model, request));
    }

    private ModelOutcome loggedAndServed(ModelOutcome outcome) {
        return loggedAndServed(List.of(outcome)).get(0);
    }

    private List<ModelOutcome> loggedAndServed(List<ModelOutcome> outcomes) {
        // When a change that failed is taken back nothing is built, and the log would end on the failure.
        Set<TableName> failedLast = log.stoppedAmong(outcomes.stream()
                .filter(outcome -> outcome.status() == Status.CURRENT)
                .map(ModelOutcome::table)
                .toList());
        for (ModelOutcome outcome : outcomes) {
            if (EnumSet.of(Status.BUILT, Status.BLOCKED, Status.FAILED).contains(outcome.status())
                    || failedLast.contains(outcome.table())) {
                log.record(Activity.getExecutionContext().getInfo().getWorkflowId(), outcome);
            }
        }
        return serving.after(outcomes);
    }

    @Override
    public TableName rollBackModel(RollbackRequest request) {
        return models.rollBackModel(request);
    }

    @Override
    public void purgeModel(TableName model) {
        registry.requireRemoved(model);
        lake.purge(model);
        log.forget(model);
        serving.sync(model, ActivityGuard.cancellation());
    }

    @Override
    public Tidied tidyModel(TableName model, boolean dryRun) {
        return models.tidyModel(model, dryRun);
    }
}
