package dev.assay.workflows.definitions;

import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Run;
import dev.assay.workflows.api.Deliver;
import dev.assay.workflows.api.SilverActivities.Changes;

public final class DeliverWorkflow implements Deliver {
    private final Services services = new Services();

    @Override
    public Outcome run(DeliverRequest request) {
        Progress progress = new Progress(Run.Kind.DELIVER, request, null, null);
        return progress.finish(() -> {
            Changes changes = Renaming.followingDelivery(() -> {
                new Delivering(services, request.delivery()).append(request.retry());
                progress.pastBronze();
                return services.silver.deliverToSilver(request.delivery(), request.retry(), request.accept());
            });
            Downstream downstream = new Downstream(services, progress);
            return request.retry()
                    ? downstream.followRetry(changes, request.accept())
                    : downstream.followBatch(changes);
        });
    }
}
