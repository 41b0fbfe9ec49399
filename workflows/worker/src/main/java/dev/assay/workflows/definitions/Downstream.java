package dev.assay.workflows.definitions;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.Run;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.TableName;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.RegistryActivities.Report;
import dev.assay.workflows.api.SilverActivities.Changes;
import io.temporal.workflow.CompletablePromise;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How every change to silver ends: those concerned are told, and the models follow. */
record Downstream(Services services, Progress progress) {
    private static final int MODELS_IN_A_REPORT = 50;

    Run.Status follow(Changes changes, @Nullable Acceptance accept) {
        progress.pastSilver(changes);
        // What silver has published is told even if the run has been cancelled since.
        CompletablePromise<Report> reporting = Workflow.newPromise();
        Progress.whateverHappens(() -> reporting.complete(services.registry.reportSilver(changes)));
        Report report = reporting.get();
        Run.Status status = build(report.models(), model -> BuildOrder.of(model, accept), report.notified());
        return changes.blocked() ? Run.Status.BLOCKED : status;
    }

    /** @param notified those who have been told of this run so far */
    Run.Status build(
            List<RegistryActivities.PlannedModel> plan, Function<TableName, BuildOrder> orders, List<String> notified) {
        List<ModelOutcome> models = new ModelBuilds(services, plan, orders).run();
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
