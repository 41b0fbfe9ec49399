package dev.assay.workflows.definitions;

import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.core.Service;
import dev.assay.workflows.api.DeliveryActivities;
import dev.assay.workflows.api.SilverActivities.Changes;
import dev.assay.workflows.api.SilverActivities.Promotion;
import io.temporal.workflow.Workflow;
import java.util.List;

/** The steps of a delivery, whether a run was asked for all of it or for one of its batches. */
record Delivering(Services services, String delivery) {
    /** @param retry whether a blocked batch is read again, if its contract now reads files otherwise */
    void append(boolean retry) {
        DeliveryActivities ingest = Services.stub(DeliveryActivities.class, Service.INGEST);
        List<PromoteRequest> batches = ingest.appendDelivery(delivery);
        if (retry && !batches.stream().map(this::readAgain).toList().equals(batches)) {
            ingest.appendDelivery(delivery);
        }
    }

    /** Of the other datasets, it tells only what this run has changed, unless it is to finish another run. */
    Changes promoteWith(Promotion one) {
        append(one.retry());
        Changes changes = services.silver.deliverToSilver(delivery, one.retry(), one.accept());
        String runId = Workflow.getInfo().getWorkflowId();
        List<Verdict> told = changes.verdicts().stream()
                .filter(verdict -> verdict.dataset().equals(one.batch().dataset()) || runId.equals(verdict.runId()))
                .toList();
        return new Changes(one.retry() ? changes.verdicts() : told, changes.rebuilt());
    }

    private PromoteRequest readAgain(PromoteRequest batch) {
        List<Integer> blocked = services.silver.majorsThatBlocked(batch);
        return blocked.isEmpty() ? batch : services.ingest.landAgainIfReadOtherwise(batch, blocked);
    }
}
