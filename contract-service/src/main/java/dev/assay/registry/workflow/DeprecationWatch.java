package dev.assay.registry.workflow;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.registry.DatasetMajor;
import dev.assay.core.Service;
import dev.assay.kit.temporal.TemporalConnection;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.RegistryStore;
import dev.assay.workflows.api.Deprecation;
import io.quarkus.scheduler.Scheduled;
import io.temporal.client.BatchRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowOptions;
import jakarta.inject.Singleton;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * Keeps a workflow running for each deprecated major, and wakes it when the registry changes. The dates are in
 * PostgreSQL, so a workflow that Temporal has lost is simply started again.
 */
@Singleton
public class DeprecationWatch {
    private final RegistryStore store;
    private final TemporalConnection temporal;
    private final ExecutorService workers;
    private Registry seen = Registry.EMPTY;

    DeprecationWatch(RegistryStore store, TemporalConnection temporal, ExecutorService workers) {
        this.workers = workers;
        this.store = store;
        this.temporal = temporal;
    }

    public void registryChanged() {
        // If it fails, so will the next look, which is logged.
        Future<?> unused = workers.submit(this::look);
    }

    @Scheduled(identity = "Watching deprecations", every = "10s", concurrentExecution = SKIP)
    synchronized void look() {
        Registry now = store.read();
        if (now.equals(seen)) {
            deprecated(now).forEach(this::start);
            return;
        }
        Set<DatasetMajor> concerned = new LinkedHashSet<>(deprecated(seen));
        concerned.addAll(deprecated(now));
        concerned.forEach(this::wake);
        seen = now;
    }

    private void start(DatasetMajor major) {
        try {
            WorkflowClient.start(stub(major)::run, major);
        } catch (WorkflowExecutionAlreadyStarted running) {
            // As it should be.
        }
    }

    private void wake(DatasetMajor major) {
        Deprecation workflow = stub(major);
        BatchRequest request = temporal.client().newSignalWithStartRequest();
        request.add(workflow::run, major);
        request.add(workflow::lookAgain);
        temporal.client().signalWithStart(request);
    }

    private Deprecation stub(DatasetMajor major) {
        return temporal.client()
                .newWorkflowStub(
                        Deprecation.class,
                        WorkflowOptions.newBuilder()
                                .setWorkflowId(Deprecation.workflowId(major))
                                .setTaskQueue(Service.WORKFLOWS.taskQueue())
                                .build());
    }

    private static List<DatasetMajor> deprecated(Registry registry) {
        return registry.majors().stream()
                .filter(major -> major.notice() != null)
                .map(Major::id)
                .toList();
    }
}
