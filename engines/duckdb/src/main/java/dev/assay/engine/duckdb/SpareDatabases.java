package dev.assay.engine.duckdb;

import dev.assay.core.Daemons;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.duckdb.DuckDBDriver;

/**
 * Empty in-memory databases, each with one job at a time. Opening one takes as long as a small job, so a service does it
 * ahead, and one that a job has not changed for good is emptied and kept.
 */
final class SpareDatabases {
    /** As many as a small batch uses up. */
    private static final int KEPT = 6;

    /** Longer than the pause between two jobs of one batch. */
    private static final long IDLE_MILLIS = 150;

    /** It names every setting that a {@link Session} changes. */
    private static final String EMPTYING = """
            ATTACH ':memory:' AS assay_aside; USE assay_aside; DETACH memory;
            ATTACH ':memory:' AS memory; USE memory; DETACH assay_aside;
            RESET temp_directory; RESET preserve_insertion_order; RESET disabled_optimizers; RESET dynamic_or_filter_threshold;
            RESET VARIABLE mask_secret; SET enable_external_file_cache = false; RESET enable_external_file_cache
            """;

    private static final Queue<Connection> SPARE = new ConcurrentLinkedQueue<>();
    private static final AtomicLong TAKEN = new AtomicLong();
    private static final Executor OPENER = Executors.newSingleThreadExecutor(Daemons.named("spare-databases"));

    private static volatile boolean wanted;

    private SpareDatabases() {}

    static void keepFromNowOn() {
        wanted = true;
    }

    static Connection take() throws SQLException {
        TAKEN.incrementAndGet();
        Connection spare = SPARE.poll();
        return spare == null ? open() : spare;
    }

    /** @param reusable false once it is confined or has a function, neither of which can be undone */
    static void release(Connection used, boolean reusable) throws SQLException {
        if (reusable && SPARE.size() < KEPT && isEmptied(used)) {
            SPARE.add(used);
        } else {
            used.close();
        }
        if (wanted) {
            long taken = TAKEN.get();
            CompletableFuture.delayedExecutor(IDLE_MILLIS, TimeUnit.MILLISECONDS, OPENER)
                    .execute(() -> fill(taken));
        }
    }

    private static boolean isEmptied(Connection used) {
        try (Statement statement = used.createStatement()) {
            statement.execute(EMPTYING);
            return true;
        } catch (SQLException spilled) {
            // DuckDB keeps a temporary directory that it has used.
            return false;
        }
    }

    /** Only until the next job begins, from which it would take a core. */
    private static void fill(long taken) {
        try {
            while (SPARE.size() < KEPT && TAKEN.get() == taken) {
                SPARE.add(open());
            }
        } catch (SQLException e) {
            // The next job opens its own, and reports what is wrong.
        }
    }

    private static Connection open() throws SQLException {
        Properties options = new Properties();
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", options);
        try (Statement statement = connection.createStatement()) {
            // Else both would follow the host's locale.
            statement.execute("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'");
        }
        return connection;
    }
}
