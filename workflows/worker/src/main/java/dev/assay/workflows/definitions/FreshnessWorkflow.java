package dev.assay.workflows.definitions;

import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.workflows.api.FreshnessActivities;
import dev.assay.workflows.api.FreshnessMeter;
import dev.assay.workflows.api.WatchFreshness;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

public final class FreshnessWorkflow implements WatchFreshness {
    /** However fast the loads come, the looks that they cause do not crowd them out. */
    private static final Duration LEAST_PAUSE = Duration.ofMillis(500);

    private final FreshnessActivities registry = Services.stub(FreshnessActivities.class, Service.CONTRACT);
    private final FreshnessMeter meter = Services.stub(FreshnessMeter.class, Service.WORKFLOWS);
    private final Set<TableName> changed = new TreeSet<>();

    @Override
    public void run() {
        while (true) {
            List<TableName> tables = List.copyOf(changed);
            changed.clear();
            Instant next = Workflow.getVersion("worker-measures", Workflow.DEFAULT_VERSION, 1) == 1
                    ? registry.recordFreshness(meter.measureFreshness(registry.findFreshnessDue(tables)))
                    : registry.checkFreshness(tables);
            if (changed.isEmpty() && next == null) {
                return;
            }
            // Under a steady stream of signals some are left over; the watch's regular looks cover those.
            if (Workflow.getInfo().isContinueAsNewSuggested()) {
                Workflow.continueAsNew();
            }
            Workflow.sleep(LEAST_PAUSE);
            long wait = next == null ? 0 : next.toEpochMilli() + 1 - Workflow.currentTimeMillis();
            if (wait > 0) {
                Workflow.await(Duration.ofMillis(wait), () -> !changed.isEmpty());
            }
        }
    }

    @Override
    public void lookAt(List<TableName> tables) {
        changed.addAll(tables);
    }
}
