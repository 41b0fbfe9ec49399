package dev.assay.backup;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.FullDatabase;
import dev.assay.stack.Administration;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Statements with no parameters, on an administrator's connection. */
final class Sql {
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private Sql() {}

    static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static <T> List<T> list(Connection connection, String sql, RowReader<T> reader) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        }
    }

    static List<String> texts(Connection connection, String sql) throws SQLException {
        return list(connection, sql, row -> row.getString(1));
    }

    static boolean any(Connection connection, String sql) throws SQLException {
        return !list(connection, sql + " LIMIT 1", row -> true).isEmpty();
    }

    static boolean hasTable(Connection connection, String table) throws SQLException {
        return any(connection, "SELECT WHERE to_regclass('" + table + "') IS NOT NULL");
    }

    /** Whether a service has ever started on it. */
    static boolean isInUse(Connection database) throws SQLException {
        return hasTable(database, "assay_ingest.keys");
    }

    static AssayException failed(Administration postgres, SQLException cause) {
        // No connection, or a server that is shutting down.
        boolean away = String.valueOf(cause.getSQLState()).matches("(08|57P).*");
        return FullDatabase.behind(cause)
                .orElseGet(() -> new AssayException(
                        away ? ErrorCode.UNREACHABLE : ErrorCode.STACK_FAILED,
                        "PostgreSQL at " + postgres.url() + (away ? " is out of reach: " : " refused: ")
                                + cause.getMessage(),
                        cause));
    }
}
