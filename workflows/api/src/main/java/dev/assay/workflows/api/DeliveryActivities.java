package dev.assay.workflows.api;

import dev.assay.api.runs.PromoteRequest;
import io.temporal.activity.ActivityInterface;
import java.util.List;

/** Of ingest-service. */
@ActivityInterface
public interface DeliveryActivities {
    /** Takes the delivery's newest batch of each dataset to bronze, and names those. */
    List<PromoteRequest> appendDelivery(String delivery);
}
