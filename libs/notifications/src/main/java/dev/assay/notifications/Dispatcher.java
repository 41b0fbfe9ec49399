package dev.assay.notifications;

import dev.assay.core.Daemons;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Jdbi;

/** Delivers what is in the outbox, at least once. Each replica of the service may run one. */
public final class Dispatcher implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Dispatcher.class.getName());
    private static final int MOST_AT_ONCE = 32;
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final DeliveryQueue queue;
    private final Channels channels;
    private final Backoff backoff;
    private final Set<Attempt> underWay = ConcurrentHashMap.newKeySet();
    private final Semaphore wakeUps = new Semaphore(0);
    private final Thread poller = Daemons.named("notifications-poller").newThread(this::poll);
    private final ExecutorService senders = Executors.newCachedThreadPool(Daemons.named("notifications-sender"));
    private volatile boolean closed;

    public Dispatcher(Jdbi jdbi, NotifySettings settings, Clock clock) {
        this.queue = new DeliveryQueue(jdbi, settings.maxAttempts(), clock);
        this.channels = new Channels(settings, clock);
        this.backoff = new Backoff(settings.maxAttempts(), settings.firstRetry());
    }

    public void start() {
        poller.start();
    }

    /** Looks at the outbox now, and not at the next poll. */
    public void wake() {
        wakeUps.release();
    }

    /** Gives attempts a moment to end, then breaks them off and leaves them for the next dispatcher. */
    @Override
    public void close() {
        closed = true;
        wake();
        try {
            poller.join(GRACE.toMillis());
            senders.shutdown();
            if (!senders.awaitTermination(GRACE.toMillis(), TimeUnit.MILLISECONDS)) {
                senders.shutdownNow();
                senders.awaitTermination(GRACE.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            senders.shutdownNow();
            Thread.currentThread().interrupt();
        }
    }

    private void poll() {
        boolean failing = false;
        while (!closed) {
            try {
                dispatchDue();
                failing = false;
            } catch (RuntimeException e) {
                LOG.log(failing ? Level.DEBUG : Level.WARNING, "Could not read the outbox; will keep trying", e);
                failing = true;
            }
            try {
                if (wakeUps.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
                    wakeUps.drainPermits();
                }
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    private void dispatchDue() {
        queue.renew(List.copyOf(underWay));
        queue.releaseExpired();
        // The room is counted once, so that a long backlog cannot keep the leases from being renewed.
        for (int room = MOST_AT_ONCE - underWay.size(); room > 0 && !closed; room--) {
            Optional<Attempt> claimed = queue.claim();
            if (claimed.isEmpty()) {
                return;
            }
            underWay.add(claimed.get());
            senders.execute(() -> run(claimed.get()));
        }
    }

    private void run(Attempt attempt) {
        try {
            send(attempt).ifPresentOrElse(failure -> failed(attempt, failure), () -> queue.delivered(attempt));
        } catch (InterruptedException e) {
            queue.postpone(attempt, DeliveryQueue.BROKEN_OFF, Duration.ZERO);
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Could not record delivery " + attempt.deliveryId() + "; it will be sent again", e);
        } finally {
            underWay.remove(attempt);
            wake();
        }
    }

    private Optional<SendFailure> send(Attempt attempt) throws InterruptedException {
        try {
            channels.send(attempt);
            return Optional.empty();
        } catch (SendFailure failure) {
            return Optional.of(failure);
        } catch (RuntimeException e) {
            // Its message may quote the target.
            String place = e.getStackTrace().length == 0 ? "" : " at " + e.getStackTrace()[0];
            return Optional.of(
                    SendFailure.passing("Assay failed with " + e.getClass().getName() + place));
        }
    }

    private void failed(Attempt attempt, SendFailure failure) {
        Duration asked = Backoff.askedWait(failure);
        if (asked.compareTo(Duration.ZERO) > 0) {
            queue.pauseTarget(attempt, asked);
        }
        Optional<Duration> wait = backoff.waitAfter(attempt.numberSinceRetry(), failure);
        if (wait.isPresent()) {
            queue.postpone(attempt, failure.reason(), wait.get());
        } else {
            LOG.log(
                    Level.WARNING,
                    "Gave up on delivery %d to %s: %s. To send it again: assay notifications --retry %d"
                            .formatted(attempt.deliveryId(), attempt.target(), failure.reason(), attempt.deliveryId()));
            queue.giveUp(attempt, failure.reason());
        }
    }
}
