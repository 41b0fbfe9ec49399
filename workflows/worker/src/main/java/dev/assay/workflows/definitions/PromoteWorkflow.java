package dev.assay.workflows.definitions;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.workflows.api.Promote;
import dev.assay.workflows.api.SilverActivities.Changes;
import dev.assay.workflows.api.SilverActivities.Promotion;
import java.util.Objects;

public final class PromoteWorkflow implements Promote {
    private final Services services = new Services();

    /** A repeat goes through every step too: each finds its work done, or finishes what an earlier run left. */
    @Override
    public Outcome run(PromoteRequest request) {
        Progress progress = new Progress(Run.Kind.PROMOTE, request, request.dataset(), request.batchId());
        return progress.finish(() -> {
            Changes changes = Renaming.following(request, services, named -> {
                Batch batch = services.ingest.appendToBronze(named);
                BronzeBatch bronze = Objects.requireNonNull(batch.bronze());
                progress.loaded(bronze);
                return new Promoting(services).promote(new Promotion(bronze, batch.majors(), false, null));
            });
            return new Downstream(services, progress).followBatch(changes);
        });
    }
}
