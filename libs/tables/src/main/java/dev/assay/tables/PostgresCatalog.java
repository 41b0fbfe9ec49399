package dev.assay.tables;

import dev.assay.api.query.Release;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedInterruptedException;
import org.apache.iceberg.jdbc.UncheckedSQLException;

/**
 * The rows are those of Iceberg's JdbcCatalog, which can move only one pointer at a time.
 *
 * @param name of the catalog within those rows
 */
record PostgresCatalog(JdbcClientPool pool, String name) implements Catalog {
    private static final int CONNECTIONS = 4;
    static final String ONE_TABLE = " WHERE (catalog_name, table_namespace, table_name) = (?, ?, ?)";

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    static PostgresCatalog production(String jdbcUrl, String user, String password) {
        return new PostgresCatalog(
                new JdbcClientPool(
                        CONNECTIONS,
                        jdbcUrl,
                        Map.of(
                                "jdbc.user",
                                user,
                                "jdbc.password",
                                password,
                                // What PostgreSQL tells a pooled connection that has outlived a restart.
                                "retryable_status_codes",
                                "57P01,57P02,57P03")),
                "assay");
    }

    @Override
    public Map<TableName, String> pointers(Collection<TableName> tables) {
        return run(connection -> select(
                        connection,
                        row -> Map.entry(TableName.parse(row.getString(1)), row.getString(2)),
                        """
                        SELECT table_namespace || '.' || table_name, metadata_location FROM catalog.iceberg_tables
                        WHERE catalog_name = ?
                          AND (table_namespace, table_name) IN (SELECT * FROM unnest(?::text[], ?::text[]))
                        """,
                        name,
                        texts(tables.stream().map(table -> table.layer().label())),
                        texts(tables.stream().map(TableName::name))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public List<TableName> tables(Layer layer) {
        return run(connection -> select(
                connection,
                row -> new TableName(layer, row.getString(1)),
                "SELECT table_name FROM catalog.iceberg_tables WHERE catalog_name = ? AND table_namespace = ?",
                name,
                layer.label()));
    }

    @Override
    public boolean move(Move move) {
        // No other commit names this file, so a pointer at it is this move's own success.
        return run(connection -> move(connection, move))
                || (move.to() != null
                        && move.to().equals(pointers(List.of(move.table())).get(move.table())));
    }

    @Override
    public void drop(TableName table) {
        run(connection -> changes(
                connection,
                "DELETE FROM catalog.iceberg_tables" + ONE_TABLE,
                name,
                table.layer().label(),
                table.name()));
    }

    @Override
    public Optional<Release> release(String runId, Instant notBefore, Function<Instant, List<Move>> moves) {
        List<Release> sent = new ArrayList<>();
        return run(connection -> {
            connection.setAutoCommit(false);
            try {
                // The timeout frees the others from a process that is paused in its turn.
                select(connection, row -> true, """
                        SELECT set_config('idle_in_transaction_session_timeout', '2min', true),
                               pg_advisory_xact_lock(hashtextextended('releases', 0))
                        """);
                for (Release earlier : sent) {
                    if (releases(connection, earlier.number() + 1, 1).contains(earlier)) {
                        return Optional.of(earlier);
                    }
                }
                Instant time = PendingRelease.timeAfter(
                        releases(connection, Long.MAX_VALUE, 1).stream().findFirst(), notBefore);
                List<Move> all = moves.apply(time);
                for (Move move : all) {
                    if (!move(connection, move)) {
                        return Optional.empty();
                    }
                }
                List<Release> recorded = select(
                        connection,
                        PostgresCatalog::read,
                        "INSERT INTO catalog.releases (published_at, run_id, tables) VALUES (?, ?, ?) RETURNING *",
                        Timestamp.from(time),
                        runId,
                        texts(all.stream().map(Move::table)));
                sent.addAll(recorded);
                connection.commit();
                return recorded.stream().findFirst();
            } finally {
                if (!connection.isClosed()) {
                    connection.rollback();
                    connection.setAutoCommit(true);
                }
            }
        });
    }

    @Override
    public List<Release> releases(long below, int limit) {
        return run(connection -> releases(connection, below, limit));
    }

    private static List<Release> releases(Connection connection, long below, int limit) throws SQLException {
        return select(
                connection,
                PostgresCatalog::read,
                "SELECT * FROM catalog.releases WHERE number < ? ORDER BY number DESC LIMIT ?",
                below,
                limit);
    }

    @Override
    public Set<TableName> releasedWith(Collection<TableName> tables, Instant after) {
        return Set.copyOf(run(connection -> select(
                connection,
                row -> TableName.parse(row.getString(1)),
                "SELECT DISTINCT unnest(tables) FROM catalog.releases WHERE published_at > ? AND tables && ?::text[]",
                Timestamp.from(after),
                texts(tables.stream()))));
    }

    @Override
    public boolean rename(List<RenameLog.Entry> renames) {
        return run(connection -> {
            connection.setAutoCommit(false);
            try {
                for (RenameLog.Entry entry : renames) {
                    if (!rename(connection, entry)) {
                        return false;
                    }
                }
                connection.commit();
                return true;
            } finally {
                if (!connection.isClosed()) {
                    connection.rollback();
                    connection.setAutoCommit(true);
                }
            }
        });
    }

    private boolean rename(Connection connection, RenameLog.Entry entry) throws SQLException {
        String layer = entry.from().layer().label();
        String from = entry.from().name();
        String to = entry.to().name();
        if (!changes(connection, """
                INSERT INTO catalog.renames (catalog_name, revision, layer, old_name, new_name)
                VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
                """, name, entry.revision(), layer, from, to)) {
            return true;
        }
        if (!select(connection, row -> true, "SELECT FROM catalog.iceberg_tables" + ONE_TABLE, name, layer, to)
                .isEmpty()) {
            return false;
        }
        changes(connection, "UPDATE catalog.iceberg_tables SET table_name = ?" + ONE_TABLE, to, name, layer, from);
        return true;
    }

    @Override
    public RenameLog renames() {
        return new RenameLog(run(connection -> select(
                connection,
                row -> new RenameLog.Entry(
                        row.getLong(1), TableName.parse(row.getString(2)), TableName.parse(row.getString(3))),
                """
                SELECT revision, layer || '.' || old_name, layer || '.' || new_name FROM catalog.renames
                WHERE catalog_name = ? ORDER BY number
                """,
                name)));
    }

    @Override
    public Catalog environment(String environment) {
        return new PostgresCatalog(pool, name + ":" + environment);
    }

    private boolean move(Connection connection, Move move) throws SQLException {
        String layer = move.table().layer().label();
        String table = move.table().name();
        String from = move.from();
        String to = move.to();
        if (from == null) {
            return to == null
                    || changes(
                            connection,
                            "INSERT INTO catalog.iceberg_tables VALUES (?, ?, ?, ?, NULL, 'TABLE') ON CONFLICT DO NOTHING",
                            name,
                            layer,
                            table,
                            to);
        }
        String unmoved = ONE_TABLE + " AND metadata_location = ?";
        return to == null
                ? changes(connection, "DELETE FROM catalog.iceberg_tables" + unmoved, name, layer, table, from)
                : changes(
                        connection,
                        "UPDATE catalog.iceberg_tables SET metadata_location = ?, previous_metadata_location = metadata_location"
                                + unmoved,
                        to,
                        name,
                        layer,
                        table,
                        from);
    }

    private static Release read(ResultSet row) throws SQLException {
        return new Release(
                Release.idOf(row.getLong("number")),
                row.getTimestamp("published_at").toInstant(),
                row.getString("run_id"),
                Stream.of((String[]) row.getArray("tables").getArray())
                        .map(TableName::parse)
                        .toList());
    }

    private static String[] texts(Stream<?> values) {
        return values.map(Object::toString).toArray(String[]::new);
    }

    /** The pool runs it once more if its connection has broken, so a change may meet its own success. */
    private <T> T run(ClientPool.Action<T, Connection, SQLException> work) {
        try {
            return pool.run(work);
        } catch (SQLException e) {
            throw new UncheckedSQLException(e, "The catalog failed: %s", e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UncheckedInterruptedException(e, "Interrupted while waiting for the catalog");
        }
    }

    static <T> List<T> select(Connection connection, RowReader<T> reader, String sql, Object... values)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values);
                ResultSet rows = statement.executeQuery()) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        }
    }

    static boolean changes(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values)) {
            return statement.executeUpdate() > 0;
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }
}
