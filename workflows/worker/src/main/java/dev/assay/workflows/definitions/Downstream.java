package dev.assay.workflows.definitions;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.Released;
import dev.assay.api.runs.Run;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.RegistryActivities.Announced;
import dev.assay.workflows.api.RegistryActivities.Report;
import dev.assay.workflows.api.SilverActivities.Changes;
import io.temporal.workflow.CompletablePromise;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How every change to silver ends: those concerned are told, and the models follow. */
record Downstream(Services services, Progress progress) {
    private static final int MODELS_IN_A_REPORT = 50;

    /** False in a run that release 0.1.0 began, which builds and publishes model by model. */
    static boolean makesReleases() {
        return Workflow.getVersion("releases", Workflow.DEFAULT_VERSION, 1) == 1;
    }

    Run.Status follow(Changes changes, @Nullable Acceptance accept) {
        progress.pastSilver(changes);
        Run.Status status;
        if (makesReleases()) {
            Announced told = evenIfCancelled(() -> services.registry.announceSilver(changes));
            status = conclude(release(ReleaseOrder.of(told.selection(), accept), told.layers()), told.notified());
        } else {
            Report report = evenIfCancelled(() -> services.registry.reportSilver(changes));
            status = build(report.models(), model -> BuildOrder.of(model, accept), report.notified());
        }
        return changes.blocked() ? Run.Status.BLOCKED : status;
    }

    /** After rows have left production for good. */
    static void clearEnvironments(Services services) {
        if (Workflow.getVersion("environments", Workflow.DEFAULT_VERSION, 1) == 1) {
            services.registry.clearEnvironments();
        }
    }

    /** What silver has published is told whatever happens to the run. */
    private static <T> T evenIfCancelled(Supplier<T> telling) {
        CompletablePromise<T> told = Workflow.newPromise();
        Progress.whateverHappens(() -> told.complete(telling.get()));
        return told.get();
    }

    List<ModelOutcome> release(ReleaseOrder order) {
        Set<Layer> layers = new TreeSet<>(services.registry.layersToBuild(order.selection()));
        // Even for a table that is no model's, which its service then refuses.
        Optional.ofNullable(order.rollback())
                .ifPresent(
                        rollback -> layers.add(rollback.table().layer() == Layer.SILVER ? Layer.SILVER : Layer.GOLD));
        return release(order, List.copyOf(layers));
    }

    /** Silver's models in one step, and then gold's and platinum's in another. */
    private List<ModelOutcome> release(ReleaseOrder order, List<Layer> layers) {
        List<ModelOutcome> models = new ArrayList<>();
        for (Layer layer : layers) {
            Released released = services.modelsOf(layer)
                    .releaseModels(order.after(models.stream()
                            .filter(model -> model.status().stopsDownstream())
                            .map(ModelOutcome::table)
                            .toList()));
            models.addAll(released.models());
            Optional.ofNullable(released.release()).ifPresent(progress::released);
            progress.built(List.copyOf(models), List.of());
        }
        return models;
    }

    Run.Status build(
            List<RegistryActivities.PlannedModel> plan, Function<TableName, BuildOrder> orders, List<String> notified) {
        return conclude(new ModelBuilds(services, plan, orders).run(), notified);
    }

    /** @param notified those who have been told of this run so far */
    Run.Status conclude(List<ModelOutcome> models, List<String> notified) {
        tell(models, notified);
        return models.stream().anyMatch(model -> model.status() == ModelOutcome.Status.BLOCKED)
                ? Run.Status.BLOCKED
                : Run.Status.PUBLISHED;
    }

    /** Puts the models on the run's record, and tells the owners of those in trouble. */
    void tell(List<ModelOutcome> models, List<String> notified) {
        List<ModelOutcome> unmet = models.stream()
                .filter(model -> model.checks().stream().anyMatch(check -> check.status() != Check.Status.PASSED)
                        || hasStuckCopy(model))
                .toList();
        List<String> owners = report(unmet);
        progress.built(
                models,
                Stream.concat(notified.stream(), owners.stream()).distinct().toList());
    }

    /** Whoever sends a reverted batch again wants it in, and it is not. */
    Run.Status followRetry(Changes changes, @Nullable Acceptance accept) {
        Run.Status status = follow(changes, accept);
        return changes.verdicts().stream().anyMatch(verdict -> verdict.status() == Verdict.Status.REVERTED)
                ? Run.Status.BLOCKED
                : status;
    }

    /** The same for a batch, which another run may have promoted already. */
    Run.Status followBatch(Changes changes) {
        Run.Status status = followRetry(changes, null);
        boolean news = changes.verdicts().stream().map(Verdict::runId).anyMatch(progress.runId()::equals);
        return status == Run.Status.PUBLISHED && !news ? Run.Status.ALREADY_LOADED : status;
    }

    /** In parts, since Temporal limits what an activity is given. */
    private List<String> report(List<ModelOutcome> unmet) {
        int part = unmet.size() > MODELS_IN_A_REPORT
                        && Workflow.getVersion("reports-in-parts", Workflow.DEFAULT_VERSION, 1) != 1
                ? unmet.size()
                : MODELS_IN_A_REPORT;
        List<String> owners = new ArrayList<>();
        for (int from = 0; from < unmet.size(); from += part) {
            owners.addAll(services.registry.reportModels(unmet.subList(from, Math.min(unmet.size(), from + part))));
        }
        return owners;
    }

    private static boolean hasStuckCopy(ModelOutcome model) {
        return model.copies().stream().anyMatch(copy -> copy.state() == ServedCopy.State.STUCK)
                && Workflow.getVersion("stuck-copies", Workflow.DEFAULT_VERSION, 1) == 1;
    }
}
