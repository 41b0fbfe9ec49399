package dev.assay.engine.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.duckdb.DuckDBDriver;

/** Empty in-memory databases, each given out once. Opening one takes as long as a small job, so a service does it ahead. */
final class SpareDatabases {
    /** A job may need a second while it holds the first. */
    private static final int KEPT = 2;

    private static final Queue<Connection> SPARE = new ConcurrentLinkedQueue<>();
    private static final Executor OPENER = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "spare-databases");
        thread.setDaemon(true);
        return thread;
    });

    private static volatile boolean wanted;

    private SpareDatabases() {}

    static void keepFromNowOn() {
        wanted = true;
    }

    static Connection take() throws SQLException {
        Connection spare = SPARE.poll();
        return spare == null ? open() : spare;
    }

    /** For when a job has ended, since it would take a core from one that runs. */
    static void replenish() {
        if (wanted) {
            OPENER.execute(SpareDatabases::fill);
        }
    }

    private static void fill() {
        try {
            while (SPARE.size() < KEPT) {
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
