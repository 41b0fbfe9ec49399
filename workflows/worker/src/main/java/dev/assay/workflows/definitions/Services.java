package dev.assay.workflows.definitions;

import dev.assay.core.Layer;
import dev.assay.core.Service;
import dev.assay.workflows.api.GoldActivities;
import dev.assay.workflows.api.IngestActivities;
import dev.assay.workflows.api.ModelBuilding;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.SilverActivities;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** The other services' activities, as a workflow calls them. One whose service is down waits in its queue. */
final class Services {
    /** Some two minutes in all. */
    static final RetryOptions RETRIES = RetryOptions.newBuilder()
            .setInitialInterval(Duration.ofMillis(500))
            .setBackoffCoefficient(2)
            .setMaximumInterval(Duration.ofSeconds(30))
            .setMaximumAttempts(10)
            .build();

    private static final Duration LONGEST_ATTEMPT = Duration.ofHours(12);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(20);

    final IngestActivities ingest = stub(IngestActivities.class, Service.INGEST);
    final SilverActivities silver = stub(SilverActivities.class, Service.SILVER);
    final GoldActivities gold = stub(GoldActivities.class, Service.GOLD);
    final RegistryActivities registry = stub(RegistryActivities.class, Service.CONTRACT);

    ModelBuilding modelsOf(Layer layer) {
        return stub(ModelBuilding.class, layer == Layer.SILVER ? Service.SILVER : Service.GOLD);
    }

    static <T> T stub(Class<T> activities, Service service) {
        return Outages.waitedOut(
                activities,
                Workflow.newActivityStub(
                        activities,
                        ActivityOptions.newBuilder()
                                .setTaskQueue(service.taskQueue())
                                .setStartToCloseTimeout(LONGEST_ATTEMPT)
                                .setHeartbeatTimeout(LONGEST_SILENCE)
                                .setRetryOptions(RETRIES)
                                // So that a cancelled run says truly what was published.
                                .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
                                .build()));
    }
}
