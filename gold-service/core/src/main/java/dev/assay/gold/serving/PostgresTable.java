package dev.assay.gold.serving;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.CopyFile;
import dev.assay.tables.Descriptions;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** One copy's table, changed within the handle's transaction. It keeps its identity, and so its grants and views. */
final class PostgresTable {
    /** Readers queue behind a lock that is being waited for, so each wait is short and a pause lets them pass. */
    private static final String LOCK_WAIT = "100ms";

    private static final long PAUSE_NANOS = 200_000_000;
    private static final int LOCK_TRIES = 5;
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    private static final String SCRATCH = "pg_temp.assay_scratch";

    private final Handle handle;
    private final TableName name;
    private final String table;
    private final Cancellation cancellation;

    private record Dependant(String view, String column) {}

    /** @param column null for the table's own */
    private record Comment(
            @Nullable String column, @Nullable String text) {}

    PostgresTable(Handle handle, TableName name, Cancellation cancellation) {
        this.handle = handle;
        this.name = name;
        this.table = quoted(name);
        this.cancellation = cancellation;
    }

    static String quoted(TableName name) {
        return name.layer().label() + ".\"" + name.name() + '"';
    }

    /**
     * Whether the change needs {@link #shutReadersOut(Handle, List)} first. It throws if a view is in the way.
     *
     * @param wanted empty if the table is to go
     */
    boolean shutsReadersOut(Optional<List<PostgresColumn>> wanted) {
        List<PostgresColumn> present = columns();
        if (present.isEmpty() || wanted.map(Set::copyOf).equals(Optional.of(Set.copyOf(present)))) {
            return false;
        }
        wanted.ifPresentOrElse(
                next -> requireNoViews(present.stream()
                        .filter(column -> !next.contains(column))
                        .toList()),
                this::requireUnread);
        return true;
    }

    /** Of all or of none: a reader that holds one and waits for another would else keep the change out for good. */
    static void shutReadersOut(Handle handle, List<TableName> tables) throws SQLException {
        lock(handle, tables.stream().map(PostgresTable::quoted).toList(), "ACCESS EXCLUSIVE");
    }

    boolean exists() {
        return !columns().isEmpty();
    }

    /** Unlike TRUNCATE, this waits for no reader, and leaves each the rows of its own snapshot. */
    void replaceRows(List<PostgresColumn> columns, CopyFile rows) throws SQLException, IOException {
        lock(handle, List.of(table), "ROW EXCLUSIVE");
        run("DELETE FROM " + table);
        copy(table, columns, rows, "");
    }

    /** False, and half done, if it lacks some of the rows that are to go. */
    boolean change(CopyFile.Difference difference, List<PostgresColumn> columns) throws SQLException, IOException {
        lock(handle, List.of(table), "ROW EXCLUSIVE");
        if (difference.removedRows() > 0) {
            index();
            run("CREATE TABLE " + SCRATCH + " (LIKE " + table + ")");
            copy(SCRATCH, columns, difference.removed(), "");
            long found = new RowIndex(handle, name).deleteRowsOf(SCRATCH, columns());
            run("DROP TABLE " + SCRATCH);
            if (found != difference.removedRows()) {
                return false;
            }
        }
        copy(table, columns, difference.added(), "");
        return true;
    }

    /** Creates it, or gives it other columns. */
    void reshape(List<PostgresColumn> wanted, CopyFile rows) throws SQLException, IOException {
        List<PostgresColumn> present = columns();
        if (present.isEmpty()) {
            run("CREATE TABLE %s (%s)"
                    .formatted(table, join(wanted.stream().map(column -> column.quotedName() + " " + column.type()))));
        } else {
            new RowIndex(handle, name).drop();
            run("TRUNCATE " + table);
            run("ALTER TABLE " + table + " " + join(changes(present, wanted).stream()));
        }
        // To a snapshot from before this commit the table would look empty. Frozen rows show in every snapshot.
        copy(table, wanted, rows, ", FREEZE");
    }

    /** Only what differs, since a comment takes a lock that a vacuum holds too. */
    void describe(Descriptions wanted) throws SQLException {
        List<Comment> present = handle.select("""
                SELECT NULL, obj_description(to_regclass(?), 'pg_class')
                UNION ALL
                SELECT attname, col_description(attrelid, attnum) FROM pg_attribute
                WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
                """, table, table)
                .map((row, context) -> new Comment(row.getString(1), row.getString(2)))
                .list();
        for (Comment comment : present) {
            String column = comment.column();
            String text = (column == null ? Optional.ofNullable(wanted.table()) : wanted.ofColumn(column))
                    // PostgreSQL's text cannot hold a NUL.
                    .map(words -> words.replace('\0', ' '))
                    .orElse(null);
            if (!Objects.equals(text, comment.text())) {
                PGConnection connection = handle.getConnection().unwrap(PGConnection.class);
                lock(handle, List.of(table), "SHARE UPDATE EXCLUSIVE");
                run("COMMENT ON "
                        + (column == null
                                ? "TABLE " + table
                                : "COLUMN " + table + "." + connection.escapeIdentifier(column))
                        + " IS " + (text == null ? "NULL" : "'" + connection.escapeLiteral(text) + "'"));
            }
        }
    }

    /** The index goes by the copy's own order of columns, which a model's new order does not change. */
    void index() throws SQLException {
        new RowIndex(handle, name).ensure(columns());
    }

    /** In words, and empty if it has exactly these rows. The transaction is then to be rolled back. */
    Optional<String> differenceFrom(List<PostgresColumn> wanted, Supplier<CopyFile> rows)
            throws SQLException, IOException {
        if (!Set.copyOf(columns()).equals(Set.copyOf(wanted))) {
            return Optional.of("it has other columns than its table");
        }
        run("CREATE TABLE " + SCRATCH + " (LIKE " + table + ")");
        try (CopyFile file = rows.get()) {
            copy(SCRATCH, wanted, file, "");
        }
        long missing = rowsOnlyIn(SCRATCH, table);
        long extra = rowsOnlyIn(table, SCRATCH);
        return missing + extra == 0
                ? Optional.empty()
                : Optional.of(
                        "it lacks " + missing + " of its table's rows, and has " + extra + " that the table has not");
    }

    private long rowsOnlyIn(String one, String other) {
        return handle.select("SELECT count(*) FROM (TABLE " + one + " EXCEPT ALL TABLE " + other + ") alone")
                .mapTo(Long.class)
                .one();
    }

    /** False if there is no such table, or the name is taken. */
    boolean renameTo(TableName other) throws SQLException {
        if (columns().isEmpty()
                || !new PostgresTable(handle, other, cancellation).columns().isEmpty()) {
            return false;
        }
        lock(handle, List.of(table), "ACCESS EXCLUSIVE");
        run("ALTER TABLE " + table + " RENAME TO \"" + other.name() + '"');
        return true;
    }

    void drop() throws SQLException {
        run("DROP TABLE IF EXISTS " + table);
    }

    private void requireUnread() {
        List<Dependant> views = dependants(column -> true);
        if (!views.isEmpty()) {
            throw new AssayException(
                    ErrorCode.SERVING_FAILED,
                    "It is no longer served and keeps its last rows, because it is read by " + named(views)
                            + ". Drop that, and the copy goes.");
        }
    }

    private static List<String> changes(List<PostgresColumn> present, List<PostgresColumn> wanted) {
        List<String> changes = new ArrayList<>();
        present.stream()
                .filter(column -> !hasName(wanted, column.name()))
                .forEach(column -> changes.add("DROP COLUMN " + column.quotedName()));
        wanted.stream()
                .filter(column -> !present.contains(column))
                .forEach(column -> changes.add(
                        hasName(present, column.name())
                                ? "ALTER COLUMN " + column.quotedName() + " TYPE " + column.type() + " USING NULL"
                                : "ADD COLUMN " + column.quotedName() + " " + column.type()));
        return changes;
    }

    private void requireNoViews(List<PostgresColumn> going) {
        List<Dependant> views = dependants(column -> hasName(going, column));
        if (!views.isEmpty()) {
            throw new AssayException(
                    ErrorCode.SERVING_FAILED,
                    "The model drops or changes the type of "
                            + join(views.stream().map(Dependant::column).distinct()) + ", which is read by "
                            + named(views) + ". Drop that, run `assay apply`, and create it again.");
        }
    }

    /** Empty if there is no such table. */
    private List<PostgresColumn> columns() {
        return handle.select("""
                        SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
                        WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped ORDER BY attnum
                        """, table)
                .map((row, context) -> new PostgresColumn(row.getString(1), row.getString(2)))
                .list();
    }

    private List<Dependant> dependants(Predicate<String> onColumn) {
        return handle.select("""
                        SELECT r.ev_class::regclass::text, coalesce(a.attname, '')
                        FROM pg_depend d
                        JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
                        LEFT JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid
                        WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = to_regclass(?)
                        ORDER BY 1, 2
                        """, table)
                .map((row, context) -> new Dependant(row.getString(1), row.getString(2)))
                .filter(dependant -> onColumn.test(dependant.column()))
                .list();
    }

    private static void lock(Handle handle, List<String> tables, String mode) throws SQLException {
        run(handle, "SET LOCAL lock_timeout = '" + LOCK_WAIT + "'");
        for (int tries = 0; tries < LOCK_TRIES; tries++) {
            Savepoint before = handle.getConnection().setSavepoint();
            try {
                run(handle, "LOCK TABLE " + join(tables.stream()) + " IN " + mode + " MODE");
                handle.getConnection().releaseSavepoint(before);
                return;
            } catch (SQLException e) {
                if (!LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
                    throw e;
                }
                handle.getConnection().rollback(before);
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
        List<String> holders = handle.select("""
                        SELECT DISTINCT 'process ' || pid FROM pg_locks
                        WHERE relation = ANY (?::text[]::regclass[]) AND granted AND pid <> pg_backend_pid() ORDER BY 1
                        """, (Object) tables.toArray(String[]::new))
                .mapTo(String.class)
                .list();
        throw new AssayException(
                ErrorCode.COMMIT_CONFLICT,
                "A long query or an open transaction holds "
                        + (tables.size() == 1 ? "the table" : "one of " + join(tables.stream()))
                        + (holders.isEmpty() ? "" : " (PostgreSQL's " + join(holders.stream()) + ")") + ".");
    }

    private void copy(String target, List<PostgresColumn> columns, CopyFile file, String options)
            throws SQLException, IOException {
        String copy = "COPY %s (%s) FROM STDIN (FORMAT csv%s)"
                .formatted(target, join(columns.stream().map(PostgresColumn::quotedName)), options);
        try (InputStream rows = new FilterInputStream(Files.newInputStream(file.path())) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                cancellation.throwIfCancelled();
                return super.read(buffer, offset, length);
            }
        }) {
            handle.getConnection().unwrap(PGConnection.class).getCopyAPI().copyIn(copy, rows);
        }
    }

    private void run(String sql) throws SQLException {
        run(handle, sql);
    }

    /** Not through Jdbi, which would look for parameters and templates in the names of columns. Gives the rows changed. */
    static long run(Handle handle, String sql) throws SQLException {
        try (Statement statement = handle.getConnection().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        }
    }

    private static boolean hasName(List<PostgresColumn> columns, String name) {
        return columns.stream().anyMatch(column -> column.name().equals(name));
    }

    private static String named(List<Dependant> views) {
        return join(
                views.stream().map(dependant -> "the view " + dependant.view()).distinct());
    }

    private static String join(Stream<String> parts) {
        return parts.collect(Collectors.joining(", "));
    }
}
