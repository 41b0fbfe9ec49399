package dev.assay.query;

import dev.assay.api.Busy;
import dev.assay.api.access.AccessRole;
import dev.assay.kit.access.Access;
import dev.assay.kit.config.ServiceConfig;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Each query has a DuckDB of its own, so only so many may run at once. */
@Singleton
public class QuerySlots {
    /** Long enough for a burst of small queries to pass. */
    private static final Duration QUEUED_FOR = Duration.ofSeconds(1);

    private static final Duration RETRY_AFTER = Duration.ofSeconds(1);

    private final Access access;
    private final int most;
    private final Semaphore free;

    @FunctionalInterface
    interface Query<T, E extends Exception> {
        T run() throws E;
    }

    QuerySlots(Access access, ServiceConfig config) {
        this.access = access;
        this.most = config.max().queries();
        this.free = new Semaphore(most, true);
    }

    <T, E extends Exception> T run(Query<T, E> query) throws E {
        // A service asks on behalf of a batch that was admitted already.
        if (access.caller().role() == AccessRole.SERVICE) {
            return query.run();
        }
        if (!take()) {
            throw new Busy(
                    "As many queries are running as ASSAY_MAX_QUERIES allows (" + most
                            + "), so this one was not begun.",
                    RETRY_AFTER);
        }
        try {
            return query.run();
        } finally {
            free.release();
        }
    }

    private boolean take() {
        try {
            return free.tryAcquire(QUEUED_FOR.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
