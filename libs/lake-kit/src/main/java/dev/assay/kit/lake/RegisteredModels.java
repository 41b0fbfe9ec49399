package dev.assay.kit.lake;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.query.Release;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.BuildPlan;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.Released;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.maintenance.FileCheck;
import dev.assay.maintenance.PersonSearch;
import dev.assay.models.BuiltFrom;
import dev.assay.models.DamageReport;
import dev.assay.models.ExpectedPlans;
import dev.assay.models.ModelReleases;
import dev.assay.models.ModelTables;
import dev.assay.models.Rollbacks;
import dev.assay.models.StandingModel;
import dev.assay.tables.Lake;
import dev.assay.workflows.api.ModelBuilding;
import io.temporal.activity.Activity;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Builds and rolls back models as the registry has them now, from within an activity. */
public final class RegisteredModels implements ModelBuilding {
    private final ModelWorkers workers;
    private final ExpectedPlans expected = new ExpectedPlans();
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
            ModelWorkers workers,
            List<Layer> layers) {
        this.services = services;
        this.workers = workers;
        this.layers = layers;
        this.lake = lake;
        this.engine = engine;
        this.retention = retention;
        this.registry = registry;
    }

    @Override
    public Released releaseModels(ReleaseOrder order) {
        Optional<Identifiers> person = Optional.ofNullable(order.erasure()).map(services.privacy()::identifiers);
        // Its own, so that it waits for a table at the service's locks, where it lends its slot.
        ModelReleases.Result result =
                new ModelReleases(lake, engine, expected).release(withOwnName(order), new ActivityJob(order, person));
        return Released.of(
                result.release().map(Release::id).orElse(null),
                result.models().stream()
                        .map(model -> person.filter(any -> !result.unasked().contains(model.table()))
                                .map(known -> searched(model, known, ActivityGuard.cancellation()))
                                .orElse(model))
                        .toList());
    }

    /** A rollback may name an alias. The registry refuses a table that is no model's. */
    private ReleaseOrder withOwnName(ReleaseOrder order) {
        RollbackRequest rollback = order.rollback();
        return rollback == null
                ? order
                : ReleaseOrder.of(new RollbackRequest(
                                registry.model(rollback.table()).table(),
                                rollback.to(),
                                rollback.reason(),
                                rollback.accept()))
                        .after(order.stopped());
    }

    private final class ActivityJob implements ModelReleases.Job {
        private final ReleaseOrder order;
        private final Optional<Identifiers> person;

        // These three belong to the activity's thread.
        private final String runId = Activity.getExecutionContext().getInfo().getWorkflowId();
        private final Cancellation cancellation = ActivityGuard.cancellation();
        private final Executor threads = workers.inThisTrace();

        ActivityJob(ReleaseOrder order, Optional<Identifiers> person) {
            this.person = person;
            this.order = order;
        }

        @Override
        public String runId() {
            return runId;
        }

        @Override
        public Cancellation cancellation() {
            return cancellation;
        }

        @Override
        public Executor workers() {
            return threads;
        }

        @Override
        public BuildPlan plan(List<TableName> moved) {
            return services.registry()
                    .buildPlan(new BuildPlan.Request(order.selection(), layers, moved, order.rollout()));
        }

        @Override
        public ModelOutcome strike(ModelOutcome notBuilt, Lake staged) {
            return struck(notBuilt, staged, person.orElseThrow(), cancellation);
        }

        @Override
        public ModelOutcome observe(TableName model, Supplier<ModelOutcome> build) {
            return workers.traced(model, build);
        }
    }

    @Override
    public ModelOutcome buildModel(BuildOrder order) {
        Cancellation cancellation = ActivityGuard.cancellation();
        Supplier<Model> model = () -> registry.model(order.table());
        return new DamageReport(lake, engine, cancellation)
                .of(order.table(), model, () -> new ModelTables(lake, engine).build(order, model, cancellation));
    }

    @Override
    public TableName rollBackModel(RollbackRequest request) {
        TableName table = registry.model(request.table()).table();
        new Rollbacks(lake, engine)
                .rollBack(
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
        return searched(
                outcome.status() == ModelOutcome.Status.BUILT ? outcome : struck(outcome, lake, known, cancellation),
                known,
                cancellation);
    }

    /** Takes the person out of a model that was not built. */
    private ModelOutcome struck(ModelOutcome outcome, Lake in, Identifiers known, Cancellation cancellation) {
        TableName model = outcome.table();
        try {
            StandingModel.Left left = new FileCheck(lake, engine, cancellation)
                    .diagnosing(
                            () -> List.of(model),
                            () -> new StandingModel(in, engine, known, cancellation).erase(model));
            return outcome.warned(left.warnings()).with(left.tidied());
        } catch (AssayException e) {
            return outcome.with(Tidied.failed(model, e));
        }
    }

    /** Looks for the person in all that is left of the model. */
    private ModelOutcome searched(ModelOutcome outcome, Identifiers known, Cancellation cancellation) {
        Tidied done = Objects.requireNonNull(outcome.tidied());
        try {
            return done.failure() != null
                    ? outcome
                    : outcome.with(
                            done.plus(new PersonSearch(lake, engine, known, cancellation).inModel(outcome.table())));
        } catch (AssayException e) {
            return outcome.with(Tidied.failed(outcome.table(), e));
        }
    }

    @Override
    public Tidied tidyModel(TableName model, boolean dryRun) {
        try {
            return new ModelTables(lake, engine).tidy(model, retention.cleanup(dryRun), ActivityGuard.cancellation());
        } catch (AssayException e) {
            return Tidied.failed(model, e);
        }
    }
}
