package dev.assay.ingest.sources.postgres;

import dev.assay.api.sources.Place;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TlsFault;
import dev.assay.sources.PostgresAddress;
import dev.assay.sources.Secrets;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** A read-only transaction on a source's database, which sees one state of it throughout. */
public final class PostgresSession {
    private static final String BEGIN = """
            SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
            SET LOCAL TimeZone = 'UTC';
            SET LOCAL IntervalStyle = 'iso_8601';
            SET LOCAL extra_float_digits = 3;
            SET LOCAL synchronize_seqscans = off
            """;

    /** A lost connection, a server that is starting, stopping or full, a conflict with a replica's recovery, and a slot in use. */
    private static final Pattern PASSING = Pattern.compile("08(?!004)...|57P0.|53...|40...|55006");

    private final Statement statement;
    private final Cancellation cancellation;

    public interface Work<T> {
        T run(PostgresSession session) throws SQLException, IOException;
    }

    interface RowVisitor {
        void visit(CopiedRows cells) throws IOException;
    }

    private PostgresSession(Statement statement, Cancellation cancellation) {
        this.statement = statement;
        this.cancellation = cancellation;
    }

    @SuppressWarnings("UnusedException") // The driver's message may quote a secret.
    public static <T> T run(Place.Postgres place, Secrets secrets, Cancellation cancellation, Work<T> work)
            throws IOException {
        try (Connection connection = PostgresAddress.connect(place, secrets);
                Statement statement = connection.createStatement();
                Cancellation.Registration stopping = cancellation.whileRunning(() -> cancel(connection))) {
            connection.setAutoCommit(false);
            statement.setEscapeProcessing(false);
            statement.execute(BEGIN);
            return work.run(new PostgresSession(statement, cancellation));
        } catch (SQLException e) {
            cancellation.throwIfCancelled();
            Optional<TlsFault> fault = TlsFault.behind(e);
            if (fault.isPresent()) {
                throw new AssayException(
                        ErrorCode.SOURCE_FAILED,
                        "PostgreSQL is refused: " + fault.get().advice() + ".");
            }
            String said = secrets.scrub(e.getMessage());
            throw isPassing(e)
                    ? new AssayException(ErrorCode.SOURCE_UNREACHABLE, "PostgreSQL is out of reach: " + said + ".")
                    : new AssayException(
                            ErrorCode.SOURCE_FAILED,
                            "PostgreSQL refused: " + said + ". Check the source's settings and its role's rights.");
        }
    }

    /** The driver gives no state if a lost connection shows only on closing, and that of one for a lost file of certificates. */
    private static boolean isPassing(SQLException e) {
        return e.getCause() instanceof IOException cause
                ? !(cause instanceof FileNotFoundException)
                : PASSING.matcher(String.valueOf(e.getSQLState())).matches();
    }

    public static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** It takes the type of what it is compared with, so that an index is of use. */
    public static String text(String value) {
        return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** From here on it sees what has been committed by now. */
    public void beginAnew() throws SQLException {
        statement.getConnection().rollback();
        statement.execute(BEGIN);
    }

    /** Through COPY, since no number of rows to fetch at a time suits both small rows and large ones. */
    void stream(String select, RowVisitor visitor) throws SQLException, IOException {
        CopiedRows rows = new CopiedRows(copyOut(select, "binary"));
        while (rows.nextRow()) {
            cancellation.throwIfCancelled();
            visitor.visit(rows);
        }
    }

    public CopyOut copyOut(String select, String format) throws SQLException {
        return statement
                .getConnection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + select + ") TO STDOUT (FORMAT " + format + ")");
    }

    public void execute(String sql) throws SQLException {
        statement.execute(sql);
    }

    /** Commits the statements, all or none, and begins anew. */
    public void write(List<String> statements) throws SQLException {
        statement.getConnection().rollback();
        for (String sql : statements) {
            statement.execute(sql);
        }
        statement.getConnection().commit();
        statement.execute(BEGIN);
    }

    public ResultSet select(String sql) throws SQLException {
        return statement.executeQuery(sql);
    }

    /** The first column of every row, without the NULLs. */
    public List<String> texts(String sql) throws SQLException {
        List<String> texts = new ArrayList<>();
        try (ResultSet rows = select(sql)) {
            while (rows.next()) {
                Optional.ofNullable(rows.getString(1)).ifPresent(texts::add);
            }
        }
        return texts;
    }

    public static void cancel(Connection connection) {
        try {
            connection.unwrap(PGConnection.class).cancelQuery();
        } catch (SQLException e) {
            // The reading stops at its next row in any case.
        }
    }
}
