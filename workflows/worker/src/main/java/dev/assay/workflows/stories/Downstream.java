package dev.assay.workflows.stories;

import dev.assay.api.batches.Check;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.Acceptance;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.Run;
import dev.assay.core.TableName;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.RegistryActivities.Report;
import dev.assay.workflows.api.SilverActivities.Changes;
import io.temporal.workflow.CompletablePromise;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How every change to silver ends: those concerned are told, and the models follow. */
record Downstream(Services services, Progress progress) {
    Run.Status follow(Changes changes, @Nullable Acceptance accept) {
        progress.advance(outcome -> outcome.inSilver(changes.verdicts(), changes.rebuilt()));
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
        List<ModelOutcome> unmet = models.stream()
                .filter(model -> model.checks().stream().anyMatch(check -> check.status() != Check.Status.PASSED))
                .toList();
        List<String> owners = unmet.isEmpty() ? List.of() : services.registry.reportModels(unmet);
        progress.note(outcome -> outcome.inGold(
                models,
                Stream.concat(notified.stream(), owners.stream()).distinct().toList()));
        return models.stream().anyMatch(model -> model.status() == ModelOutcome.Status.BLOCKED)
                ? Run.Status.BLOCKED
                : Run.Status.PUBLISHED;
    }

    /** The same for a batch, which another run may have promoted already. */
    Run.Status followBatch(Changes changes) {
        Run.Status status = follow(changes, null);
        boolean news = changes.verdicts().stream().map(Verdict::runId).anyMatch(progress.runId()::equals);
        return status == Run.Status.PUBLISHED && !news ? Run.Status.ALREADY_LOADED : status;
    }
}
