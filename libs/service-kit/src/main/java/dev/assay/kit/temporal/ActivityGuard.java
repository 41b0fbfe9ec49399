package dev.assay.kit.temporal;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Causes;
import dev.assay.core.Daemons;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.kit.outage.DatabaseOutage;
import dev.assay.kit.outage.FullDisk;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionException;
import io.temporal.client.ActivityCompletionFailureException;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Around every activity: sends its heartbeats, and is the one place that decides between retry and stop. */
public final class ActivityGuard extends WorkerInterceptorBase {
    static final Duration HEARTBEAT = Duration.ofSeconds(2);

    private static final Logger LOG = Logger.getLogger(ActivityGuard.class);
    private static final ThreadLocal<Cancellation> CURRENT = ThreadLocal.withInitial(Cancellation::new);

    private final String service;
    private final FullDisk disk;
    private final ScheduledExecutorService pulse = Executors.newScheduledThreadPool(2, Daemons.named("heartbeats"));

    public ActivityGuard(String service) {
        this(service, FullDisk.ofThisService());
    }

    ActivityGuard(String service, FullDisk disk) {
        this.service = service;
        this.disk = disk;
    }

    /** Fires when Temporal has given up on the activity that this thread runs. */
    public static Cancellation cancellation() {
        return CURRENT.get();
    }

    @Override
    public ActivityInboundCallsInterceptor interceptActivity(ActivityInboundCallsInterceptor next) {
        return new ActivityInboundCallsInterceptorBase(next) {
            private @Nullable ActivityExecutionContext context;

            @Override
            public void init(ActivityExecutionContext given) {
                context = given;
                super.init(given);
            }

            @Override
            public ActivityOutput execute(ActivityInput input) {
                ActivityExecutionContext activity = Objects.requireNonNull(context);
                Cancellation cancellation = cancellation();
                Future<?> beating = pulse.scheduleWithFixedDelay(
                        () -> beat(activity, cancellation),
                        HEARTBEAT.toMillis(),
                        HEARTBEAT.toMillis(),
                        TimeUnit.MILLISECONDS);
                try {
                    return super.execute(input);
                } catch (RuntimeException e) {
                    throw failure(e);
                } finally {
                    beating.cancel(false);
                    CURRENT.remove();
                }
            }
        };
    }

    private static void beat(ActivityExecutionContext activity, Cancellation cancellation) {
        if (activity.getInfo().isLocal()) {
            return;
        }
        try {
            activity.heartbeat(null);
        } catch (ActivityCompletionFailureException e) {
            LOG.debug("Temporal missed a heartbeat; the work goes on", e);
        } catch (ActivityCompletionException e) {
            cancellation.cancel();
        }
    }

    /** What Assay has no name for is taken to be passing. */
    private ApplicationFailure failure(RuntimeException cause) {
        Optional<AssayException> named = named(cause);
        if (named.isPresent()) {
            return ApplicationFailure.newBuilder()
                    .setType(named.get().code().name())
                    .setMessage(named.get().getMessage())
                    .setNonRetryable(named.get().code().fault() != Fault.TRANSIENT)
                    .build();
        }
        LOG.warn("An activity failed", cause);
        return ApplicationFailure.newFailure(service + " failed: " + cause, ErrorCode.INTERNAL.name());
    }

    private Optional<AssayException> named(RuntimeException failure) {
        if (failure instanceof AssayException known) {
            return disk.behind(known, service).or(() -> Optional.of(known));
        }
        return DatabaseOutage.behind(failure, service)
                .or(() -> disk.behind(failure, service))
                // Iceberg wraps what S3's client throws.
                .or(() -> Causes.of(failure)
                        .flatMap(cause -> cause instanceof AssayException known
                                        && known.code().isOutage()
                                ? Stream.of(known)
                                : Stream.empty())
                        .findFirst());
    }
}
