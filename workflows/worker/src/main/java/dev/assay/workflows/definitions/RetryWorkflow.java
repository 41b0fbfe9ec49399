package dev.assay.workflows.definitions;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.RetryRequest;
import dev.assay.api.runs.RevertRequest;
import dev.assay.api.runs.Run;
import dev.assay.workflows.api.Retry;
import dev.assay.workflows.api.SilverActivities.Changes;
import dev.assay.workflows.api.SilverActivities.Promotion;
import java.util.List;
import java.util.Objects;

public final class RetryWorkflow implements Retry {
    private final Services services = new Services();

    @Override
    public Outcome run(RetryRequest request) {
        Progress progress = new Progress(Run.Kind.RETRY, request, request.dataset(), request.batchId());
        return progress.finish(() -> {
            Changes changes =
                    Renaming.following(new PromoteRequest(request.dataset(), request.batchId()), services, given -> {
                        List<Integer> blocked = services.silver.majorsThatBlocked(given);
                        PromoteRequest reading =
                                blocked.isEmpty() ? given : services.ingest.landAgainIfReadOtherwise(given, blocked);
                        Batch batch = services.ingest.appendToBronze(reading);
                        BronzeBatch bronze = Objects.requireNonNull(batch.bronze());
                        progress.loaded(bronze);

                        // A delivery gives up its old reading itself, and a revert would take all of it.
                        if (!reading.equals(given) && bronze.feed().delivery() == null) {
                            blocked.forEach(major -> services.silver.revertBatch(
                                    new RevertRequest(given.dataset(), major, given.batchId(), null)));
                        }
                        return new Promoting(services)
                                .promote(new Promotion(bronze, batch.majors(), true, request.accept()));
                    });
            return new Downstream(services, progress).followRetry(changes, request.accept());
        });
    }
}
