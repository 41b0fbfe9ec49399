package dev.assay.workflows.stories;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.workflows.api.Promote;
import dev.assay.workflows.api.RegistryActivities.Report;
import dev.assay.workflows.api.SilverActivities.Promotion;
import java.util.List;
import java.util.Objects;

public final class PromoteStory implements Promote {
    private final Services services = new Services();

    /** A repeat goes through every step too: each finds its work done, or finishes what an earlier run left. */
    @Override
    public Outcome run(PromoteRequest request) {
        Progress progress = new Progress(Run.Kind.PROMOTE, request, request.dataset(), request.batchId());
        return progress.finish(() -> {
            Batch batch = services.ingest.appendToBronze(request);
            BronzeBatch bronze = Objects.requireNonNull(batch.bronze());
            progress.advance(outcome -> outcome.inBronze(bronze));

            List<Verdict> verdicts =
                    services.silver.promoteToSilver(new Promotion(bronze, batch.majors(), progress.runId()));
            progress.advance(outcome -> outcome.inSilver(verdicts, List.of()));

            Report report = services.registry.reportVerdicts(verdicts);
            List<ModelOutcome> models = ModelBuilds.run(services.gold, report.models());
            progress.note(outcome -> outcome.inGold(models, report.notified()));
            return statusOf(verdicts, progress.runId());
        });
    }

    private static Run.Status statusOf(List<Verdict> verdicts, String runId) {
        if (verdicts.stream().anyMatch(Verdict::blocked)) {
            return Run.Status.BLOCKED;
        }
        return verdicts.stream().anyMatch(verdict -> runId.equals(verdict.runId()))
                ? Run.Status.PUBLISHED
                : Run.Status.ALREADY_LOADED;
    }
}
