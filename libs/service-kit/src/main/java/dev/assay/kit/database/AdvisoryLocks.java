package dev.assay.kit.database;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Daemons;
import dev.assay.core.ErrorCode;
import dev.assay.core.LockManager;
import dev.assay.kit.background.JobSlots;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's advisory locks, which it grants in order and takes back from a replica that dies. A holder has a
 * connection outside the pool, since a lock may be held for hours. An activity that must wait lends its slot.
 */
@Singleton
public class AdvisoryLocks implements LockManager {
    /** A job that hangs in a live replica holds up the others for no longer than the timeout. */
    private static final String SESSION = "SET lock_timeout = '10min'";

    /** PostgreSQL takes the lock of a replica that is paused or cut off, about when Temporal ends its attempt. */
    private static final String LEASE = ", set_config('idle_session_timeout', '15s', false)";

    private static final long RENEWAL_SECONDS = 3;
    private static final String KEY = "(hashtextextended(current_user || ' ' || name, 0))";
    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final int IDLE_CONNECTIONS = 2;
    private static final int VALIDATION_SECONDS = 5;

    private final String url;
    private final String user;
    private final String password;
    private final BlockingQueue<Connection> idle = new ArrayBlockingQueue<>(IDLE_CONNECTIONS);
    private final ConcurrentMap<String, ReentrantLock> inThisProcess = new ConcurrentHashMap<>();

    private final ScheduledExecutorService renewals =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("locks"));

    public AdvisoryLocks(
            @ConfigProperty(name = "quarkus.datasource.jdbc.url") String url,
            @ConfigProperty(name = "quarkus.datasource.username") String user,
            @ConfigProperty(name = "quarkus.datasource.password") String password) {
        this.url = url;
        this.user = user;
        this.password = password;
    }

    @Override
    public <T> T withLocks(Collection<String> names, Cancellation cancellation, Supplier<T> work) {
        List<ReentrantLock> locks = new ArrayList<>();
        List<String> fresh = new ArrayList<>();
        try {
            for (String name : new TreeSet<>(names)) {
                ReentrantLock lock = inThisProcess.computeIfAbsent(name, key -> new ReentrantLock(true));
                if ((!lock.isHeldByCurrentThread() && lock.hasQueuedThreads()) || !lock.tryLock()) {
                    JobSlots.lendDuring(lock::lock);
                }
                locks.add(lock);
                if (lock.getHoldCount() == 1) {
                    fresh.add(name);
                }
            }
            if (fresh.isEmpty()) {
                return work.get();
            }
            try (Holder holder = new Holder()) {
                cancellation.throwIfCancelled();
                if (!holder.tryFor(fresh)) {
                    JobSlots.lendDuring(() -> holder.await(fresh, cancellation));
                }
                return work.get();
            }
        } finally {
            locks.forEach(ReentrantLock::unlock);
        }
    }

    /** For a chore, which another replica may as well do. */
    public void ifFree(String name, Runnable work) {
        try (Holder holder = new Holder()) {
            if (holder.tryFor(List.of(name))) {
                work.run();
            }
        }
    }

    /** Waits for the lock on the transaction's own connection, and keeps it until that ends. */
    public static void holdFor(Handle transaction, String name) {
        transaction.execute("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", name);
    }

    @PreDestroy
    public void stop() {
        renewals.shutdownNow();
        for (Connection connection; (connection = idle.poll()) != null; ) {
            discard(connection);
        }
    }

    private final class Holder implements AutoCloseable {
        private final Connection connection = borrow();
        private @Nullable Future<?> renewing;

        void await(List<String> names, Cancellation cancellation) {
            try (PreparedStatement lock = connection.prepareStatement(
                            "SELECT pg_advisory_lock" + KEY + LEASE + " FROM unnest(?::text[]) name");
                    Cancellation.Registration ignored = cancellation.whileRunning(() -> cancel(lock))) {
                cancellation.throwIfCancelled();
                lock.setObject(1, names.toArray(String[]::new));
                lock.execute();
                keep();
            } catch (SQLException e) {
                cancellation.throwIfCancelled();
                if (!LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
                    throw unreachable(e);
                }
            }
        }

        /** All of them or none, since to wait with some would be to take them out of order. */
        boolean tryFor(List<String> names) {
            try (PreparedStatement lock = connection.prepareStatement(
                    "SELECT bool_and(pg_try_advisory_lock" + KEY + ")" + LEASE + " FROM unnest(?::text[]) name")) {
                lock.setObject(1, names.toArray(String[]::new));
                try (ResultSet granted = lock.executeQuery()) {
                    if (granted.next() && granted.getBoolean(1)) {
                        keep();
                        return true;
                    }
                }
                unlock();
                return false;
            } catch (SQLException e) {
                throw unreachable(e);
            }
        }

        private void unlock() throws SQLException {
            try (Statement unlock = connection.createStatement()) {
                unlock.execute("SELECT pg_advisory_unlock_all(), set_config('idle_session_timeout', '0', false)");
            }
        }

        private synchronized void keep() {
            renewing = renewals.scheduleWithFixedDelay(this::renew, RENEWAL_SECONDS, RENEWAL_SECONDS, TimeUnit.SECONDS);
        }

        private synchronized void renew() {
            try {
                if (renewing != null) {
                    connection.isValid(VALIDATION_SECONDS);
                }
            } catch (SQLException lost) {
                // The work goes on without its lock, and its commit decides.
            }
        }

        @Override
        public synchronized void close() {
            if (renewing != null) {
                renewing.cancel(false);
                renewing = null;
            }
            try {
                unlock();
                if (idle.offer(connection)) {
                    return;
                }
            } catch (SQLException lost) {
                // The lock ends with its connection.
            }
            discard(connection);
        }
    }

    private Connection borrow() {
        try {
            for (Connection kept; (kept = idle.poll()) != null; discard(kept)) {
                if (kept.isValid(VALIDATION_SECONDS)) {
                    return kept;
                }
            }
            Connection connection = DriverManager.getConnection(url, user, password);
            try (Statement settings = connection.createStatement()) {
                settings.execute(SESSION);
                return connection;
            } catch (SQLException e) {
                discard(connection);
                throw e;
            }
        } catch (SQLException e) {
            throw unreachable(e);
        }
    }

    private static void cancel(Statement statement) {
        try {
            statement.cancel();
        } catch (SQLException alreadyOver) {
            // The work then sees the cancellation for itself.
        }
    }

    private static void discard(Connection connection) {
        try {
            connection.close();
        } catch (SQLException alreadyBroken) {
            // There is nothing left to release.
        }
    }

    private static AssayException unreachable(SQLException cause) {
        return new AssayException(ErrorCode.UNREACHABLE, "PostgreSQL is out of reach: " + cause.getMessage(), cause);
    }
}
