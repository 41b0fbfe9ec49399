package dev.assay.registry.freshness;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.freshness.Sla;
import dev.assay.core.LockManager;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.kit.temporal.TemporalConnection;
import dev.assay.notifications.Dispatcher;
import dev.assay.registry.notices.ConsoleLinks;
import dev.assay.registry.store.RegistryStore;
import dev.assay.workflows.api.FreshnessActivities;
import dev.assay.workflows.api.FreshnessMeter;
import dev.assay.workflows.api.WatchFreshness;
import io.quarkus.scheduler.Scheduled;
import io.temporal.client.BatchRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowOptions;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the workflow {@link WatchFreshness} running while anything is promised, and records what it finds. The state is in
 * PostgreSQL, so a workflow that Temporal has lost is simply started again.
 */
@Singleton
public class FreshnessWatch implements FreshnessActivities {
    private final LockManager locks;
    private final RegistryStore store;
    private final TemporalConnection temporal;
    private final Dispatcher notifications;
    private final SlaMonitor monitor;
    private List<Sla> announced = List.of();

    FreshnessWatch(
            RegistryStore store,
            TemporalConnection temporal,
            Dispatcher notifications,
            Jdbi jdbi,
            Clock clock,
            ServiceConfig config,
            LockManager locks) {
        this.locks = locks;
        this.store = store;
        this.temporal = temporal;
        this.notifications = notifications;
        this.monitor = new SlaMonitor(jdbi, clock, new ConsoleLinks(config.urlForPeople()));
    }

    private List<Sla> slas() {
        return List.copyOf(Slas.of(store.read()).values());
    }

    /** Costs nothing where none of them is watched. */
    public void tablesChanged(Collection<TableName> tables) {
        List<TableName> watched =
                tables.stream().filter(Slas.of(store.read())::containsKey).toList();
        if (!watched.isEmpty()) {
            wake(watched);
        }
    }

    @Override
    public FreshnessMeter.Due findFreshnessDue(List<TableName> changed) {
        // An attempt that Temporal has given up on must not go by older promises than this one.
        return locks.withLock("freshness", ActivityGuard.cancellation(), () -> monitor.due(slas(), changed));
    }

    @Override
    public @Nullable Instant recordFreshness(FreshnessMeter.Measured measured) {
        Optional<Instant> next = monitor.record(store.read(), measured);
        notifications.wake();
        return next.orElse(null);
    }

    @Override
    public @Nullable Instant checkFreshness(List<TableName> changed) {
        findFreshnessDue(changed);
        return null;
    }

    @Scheduled(identity = "Watching freshness", every = "10s", concurrentExecution = SKIP)
    void keepRunning() {
        List<Sla> now = slas();
        if (!now.equals(announced)) {
            wake(Stream.concat(announced.stream(), now.stream())
                    .map(Sla::table)
                    .distinct()
                    .toList());
            announced = now;
        } else if (!now.isEmpty()) {
            try {
                WorkflowClient.start(stub()::run);
            } catch (WorkflowExecutionAlreadyStarted running) {
                // As it should be.
            }
        }
    }

    private void wake(List<TableName> tables) {
        WatchFreshness workflow = stub();
        BatchRequest request = temporal.client().newSignalWithStartRequest();
        request.add(workflow::run);
        request.add(workflow::lookAt, tables);
        temporal.client().signalWithStart(request);
    }

    private WatchFreshness stub() {
        return temporal.client()
                .newWorkflowStub(
                        WatchFreshness.class,
                        WorkflowOptions.newBuilder()
                                .setWorkflowId(WatchFreshness.WORKFLOW_ID)
                                .setTaskQueue(Service.WORKFLOWS.taskQueue())
                                .build());
    }
}
