package dev.assay.workflows.runs;

import dev.assay.api.Problem;
import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.runs.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run as a producer may see it: of its own datasets, and with nothing of other tables but how they fared. */
final class ProducersView {
    private ProducersView() {}

    static Run of(Run run, Caller caller) {
        if (caller.role() != AccessRole.PRODUCER) {
            return run;
        }
        return new Run(
                run.runId(),
                run.kind(),
                run.status(),
                run.step(),
                run.dataset(),
                run.batchId(),
                run.delivery(),
                run.traceId(),
                run.traceUrl(),
                run.workflowUrl(),
                run.startedAt(),
                run.endedAt(),
                run.steps(),
                run.bronze(),
                run.verdicts().stream()
                        .filter(verdict -> caller.mayFeed(verdict.dataset()))
                        .toList(),
                run.rebuilt().stream()
                        .filter(table -> caller.mayFeed(table.table().stem()))
                        .toList(),
                run.models().stream()
                        .map(model ->
                                ModelOutcome.notBuilt(model.table(), model.status(), "which an engineer can look into"))
                        .toList(),
                run.release(),
                run.notified(),
                run.pulled(),
                List.of(),
                errorFor(run, caller));
    }

    /** A delivery's error may quote any of its files. */
    private static @Nullable Problem errorFor(Run run, Caller caller) {
        Problem error = run.error();
        return error == null || run.datasets().stream().allMatch(caller::mayFeed)
                ? error
                : Problem.of(error.toException().code(), "Its delivery failed, which an engineer can look into.");
    }
}
