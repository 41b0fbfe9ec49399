package dev.assay.kit.temporal;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.background.JobSlots;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.tracing.ActivitySpans;
import io.grpc.StatusRuntimeException;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.opentracingshim.OpenTracingShim;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.scheduler.Scheduled;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.opentracing.OpenTracingClientInterceptor;
import io.temporal.opentracing.OpenTracingOptions;
import io.temporal.opentracing.OpenTracingWorkerInterceptor;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import io.temporal.worker.tuning.CompositeTuner;
import io.temporal.worker.tuning.FixedSizeSlotSupplier;
import io.temporal.worker.tuning.WorkerTuner;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;
import org.jspecify.annotations.Nullable;

/** The service's client and worker. The service starts without Temporal, and is ready once it polls. */
@Singleton
@Default
@Readiness
public class TemporalConnection implements HealthCheck {

    /** As Temporal has it by default. */
    private static final int OTHER_TASKS = 200;

    private final ServiceConfig config;
    private final Instance<TaskQueue> queue;
    private final OpenTelemetry telemetry;
    private final JobSlots slots;
    private final TemporalAccess access;
    private @Nullable WorkerFactory workers;
    private volatile boolean registered;
    private volatile boolean polling;
    private volatile Optional<String> refusal = Optional.empty();

    TemporalConnection(ServiceConfig config, Instance<TaskQueue> queue, OpenTelemetry telemetry) {
        this.config = config;
        this.queue = queue;
        this.telemetry = telemetry;
        this.slots = new JobSlots(config.engine().jobs());
        this.access = new TemporalAccess(config.temporal());
    }

    public WorkflowClient client() {
        return workers().getWorkflowClient();
    }

    @Override
    public HealthCheckResponse call() {
        Optional<String> refused = refusal;
        HealthCheckResponseBuilder health = HealthCheckResponse.named("Temporal worker")
                .status(queue.isUnsatisfied() || (polling && refused.isEmpty()));
        // The local stack stops waiting when it reads this.
        refused.ifPresent(why -> health.withData("refusal", why));
        return health.build();
    }

    void start(@Observes StartupEvent started, ExecutorService pool) {
        if (queue.isUnsatisfied()) {
            return;
        }
        WorkerFactory factory = workers();
        queue.get()
                .register(factory.newWorker(
                        config.service().taskQueue(),
                        WorkerOptions.newBuilder()
                                .setWorkerTuner(tuner(slots))
                                .setMaxHeartbeatThrottleInterval(ActivityGuard.HEARTBEAT)
                                // A long wait here would hold up every run that this worker had cached when it died.
                                .setStickyQueueScheduleToStartTimeout(Duration.ofSeconds(2))
                                .setDefaultDeadlockDetectionTimeout(
                                        Duration.ofSeconds(8).toMillis())
                                .build()));
        registered = true;
        // Sooner than the scheduler's first tick.
        Future<?> unused = pool.submit(this::connect);
    }

    static WorkerTuner tuner(JobSlots slots) {
        return new CompositeTuner(
                new FixedSizeSlotSupplier<>(OTHER_TASKS),
                slots.intake(),
                new FixedSizeSlotSupplier<>(OTHER_TASKS),
                new FixedSizeSlotSupplier<>(OTHER_TASKS));
    }

    @Scheduled(identity = "Connecting to Temporal", every = "1s", concurrentExecution = SKIP)
    void connect() {
        if (registered && !polling) {
            requireAccess();
            workers().start();
            polling = true;
        }
    }

    /** A key or a certificate may run out while the service runs. */
    @Scheduled(identity = "Checking the access to Temporal", every = "15s", concurrentExecution = SKIP)
    void recheck() {
        if (polling) {
            requireAccess();
        }
    }

    private void requireAccess() {
        try {
            client().getWorkflowServiceStubs()
                    .blockingStub()
                    .describeNamespace(DescribeNamespaceRequest.newBuilder()
                            .setNamespace(config.temporal().namespace())
                            .build());
            refusal = Optional.empty();
        } catch (StatusRuntimeException e) {
            Optional<String> why = access.refusal(e);
            refusal = why;
            throw why.isPresent() ? new AssayException(ErrorCode.SETTING_INVALID, why.get(), e) : e;
        }
    }

    synchronized void stop(@Observes ShutdownEvent stopping) {
        if (workers != null) {
            workers.shutdownNow();
            workers.getWorkflowClient().getWorkflowServiceStubs().shutdownNow();
        }
    }

    private synchronized WorkerFactory workers() {
        if (workers == null) {
            OpenTracingOptions tracing = OpenTracingOptions.newBuilder()
                    .setTracer(OpenTracingShim.createTracerShim(telemetry))
                    .build();
            WorkflowClient client = WorkflowClient.newInstance(
                    WorkflowServiceStubs.newServiceStubs(access.options()),
                    WorkflowClientOptions.newBuilder()
                            .setNamespace(config.temporal().namespace())
                            .setDataConverter(Payloads.CONVERTER)
                            .setInterceptors(new OpenTracingClientInterceptor(tracing))
                            .build());
            workers = WorkerFactory.newInstance(
                    client,
                    WorkerFactoryOptions.newBuilder()
                            .setWorkerInterceptors(
                                    new InputGuard(),
                                    // Within ActivityGuard, whose heartbeats go on while an activity waits for a slot.
                                    new SlotGuard(slots),
                                    new ActivitySpans(),
                                    new ActivityGuard(config.service().moduleName()),
                                    // The last is the outermost, so the others run within its span.
                                    new OpenTracingWorkerInterceptor(tracing))
                            .build());
        }
        return workers;
    }
}
