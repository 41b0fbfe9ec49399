package dev.assay.bench;

import dev.assay.stack.DatabaseLogin;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A table in the stack's PostgreSQL that takes each order as a row, in a commit of its own. It checks nothing but the key. */
final class SingleInserts implements Clients.Sending, AutoCloseable {
    private final List<Connection> connections = new ArrayList<>();
    private final List<PreparedStatement> inserts = new ArrayList<>();

    SingleInserts(DatabaseLogin login, int clients) throws SQLException {
        for (int client = 0; client < clients; client++) {
            Connection connection = DriverManager.getConnection(login.jdbcUrl(), login.user(), login.password());
            connections.add(connection);
            inserts.add(connection.prepareStatement("INSERT INTO bench_events VALUES (?, ?)"));
        }
        run("CREATE TABLE bench_events (id bigint PRIMARY KEY, event text NOT NULL)");
    }

    @Override
    public void send(int client, Order order) throws SQLException {
        PreparedStatement insert = inserts.get(client);
        insert.setLong(1, order.serial());
        insert.setString(2, order.json());
        insert.execute();
    }

    void requireRows(long expected) throws SQLException {
        try (Statement sql = connections.get(0).createStatement();
                ResultSet count = sql.executeQuery("SELECT count(*) FROM bench_events")) {
            if (!count.next() || count.getLong(1) != expected) {
                throw new IllegalStateException("PostgreSQL does not have the " + expected + " rows.");
            }
        }
    }

    @Override
    public void close() throws SQLException {
        run("DROP TABLE bench_events");
        for (Connection connection : connections) {
            connection.close();
        }
    }

    private void run(String statement) throws SQLException {
        try (Statement sql = connections.get(0).createStatement()) {
            sql.execute(statement);
        }
    }
}
