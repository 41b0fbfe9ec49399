package dev.assay.workflows.stories;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.Acceptance;
import dev.assay.api.runs.Run;
import dev.assay.workflows.api.RegistryActivities.Report;
import dev.assay.workflows.api.SilverActivities.Changes;
import io.temporal.workflow.CompletablePromise;
import io.temporal.workflow.Workflow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How every change to silver ends: those concerned are told, and the models follow. */
record Downstream(Services services, Progress progress) {
    Run.Status follow(Changes changes, @Nullable Acceptance accept) {
        progress.advance(outcome -> outcome.inSilver(changes.verdicts(), changes.rebuilt()));
        // What silver has published is told even if the run has been cancelled since.
        CompletablePromise<Report> reporting = Workflow.newPromise();
        Progress.whateverHappens(() -> reporting.complete(services.registry.reportSilver(changes)));
        Report report = reporting.get();
        List<ModelOutcome> models = ModelBuilds.run(services.gold, report.models());
        progress.note(outcome -> outcome.inGold(models, report.notified()));
        return changes.blocked() ? Run.Status.BLOCKED : Run.Status.PUBLISHED;
    }

    /** The same for a batch, which another run may have promoted already. */
    Run.Status followBatch(Changes changes, @Nullable Acceptance accept) {
        Run.Status status = follow(changes, accept);
        boolean news = changes.verdicts().stream().map(Verdict::runId).anyMatch(progress.runId()::equals);
        return status == Run.Status.PUBLISHED && !news ? Run.Status.ALREADY_LOADED : status;
    }
}
