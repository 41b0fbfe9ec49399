package dev.assay.sources.postgres;

import dev.assay.api.sources.Place;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.sources.Secrets;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** One read-only transaction on a source's database, which sees one state of it throughout. */
final class PostgresSession {
    private static final int FETCH_ROWS = 2000;

    /** A lost connection, a server that is starting, stopping or full, and a conflict with a replica's recovery. */
    private static final Pattern PASSING = Pattern.compile("08(?!004)...|57P0.|53...|40...");

    private final Statement statement;

    interface Work<T> {
        T run(PostgresSession session) throws SQLException, IOException;
    }

    private PostgresSession(Statement statement) {
        this.statement = statement;
    }

    @SuppressWarnings("UnusedException") // The driver's message may quote a secret.
    static <T> T run(Place.Postgres place, Secrets secrets, Cancellation cancellation, Work<T> work)
            throws IOException {
        try (Connection connection = PostgresAddress.connect(place, secrets);
                Statement statement = connection.createStatement();
                Cancellation.Registration stopping = cancellation.whileRunning(() -> cancel(statement))) {
            connection.setAutoCommit(false);
            statement.setEscapeProcessing(false);
            statement.setFetchSize(FETCH_ROWS);
            statement.execute("""
                    SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
                    SET LOCAL TimeZone = 'UTC';
                    SET LOCAL IntervalStyle = 'iso_8601';
                    SET LOCAL extra_float_digits = 3;
                    SET LOCAL synchronize_seqscans = off
                    """);
            return work.run(new PostgresSession(statement));
        } catch (SQLException e) {
            cancellation.throwIfCancelled();
            String said = secrets.scrub(e.getMessage());
            throw PASSING.matcher(String.valueOf(e.getSQLState())).matches()
                    ? new AssayException(ErrorCode.SOURCE_UNREACHABLE, "PostgreSQL is out of reach: " + said + ".")
                    : new AssayException(
                            ErrorCode.SOURCE_FAILED,
                            "PostgreSQL refused: " + said + ". Check the source's settings and its role's rights.");
        }
    }

    static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** It takes the type of what it is compared with, so that an index is of use. */
    static String text(String value) {
        return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    ResultSet select(String sql) throws SQLException {
        return statement.executeQuery(sql);
    }

    /** The first column of every row, without the NULLs. */
    List<String> texts(String sql) throws SQLException {
        List<String> texts = new ArrayList<>();
        try (ResultSet rows = select(sql)) {
            while (rows.next()) {
                Optional.ofNullable(rows.getString(1)).ifPresent(texts::add);
            }
        }
        return texts;
    }

    private static void cancel(Statement statement) {
        try {
            statement.cancel();
        } catch (SQLException e) {
            // The reading stops at its next row in any case.
        }
    }
}
