package dev.assay.kit.background;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Background work that runs at once and then at intervals, and whose failures are logged and left to the next time. */
public final class Chore implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Chore.class);

    private final ScheduledExecutorService thread;
    private final Runnable guarded;

    @SuppressWarnings("FutureReturnValueIgnored") // The work catches its own failures.
    public Chore(String name, Duration interval, Runnable work) {
        this.thread = Executors.newSingleThreadScheduledExecutor(task -> {
            Thread daemon = new Thread(task, name);
            daemon.setDaemon(true);
            return daemon;
        });
        this.guarded = () -> {
            try {
                work.run();
            } catch (RuntimeException e) {
                LOG.warnf("%s failed, and will be tried again: %s", name, e);
            }
        };
        thread.scheduleWithFixedDelay(guarded, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    public void runSoon() {
        thread.execute(guarded);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
