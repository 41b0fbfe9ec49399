package dev.assay.engine.duckdb;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Causes;
import dev.assay.core.Daemons;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.engine.EngineSettings;
import dev.assay.storage.LocalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.apache.iceberg.MetadataColumns;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.jspecify.annotations.Nullable;

/** One job's own in-memory DuckDB. */
final class Session implements AutoCloseable {
    private static final long ALARM_REPEAT_MILLIS = 100;
    /** A database that has worked longer is closed, which gives its memory back. */
    private static final Duration SMALL_JOB = Duration.ofMillis(500);

    private static final ScheduledThreadPoolExecutor ALARMS = alarms();

    private final Cancellation overtime = new Cancellation();
    private Duration timeLimit = Duration.ZERO;
    private @Nullable Future<?> alarm;
    private final Connection connection;
    private final Path spill;
    private final String memoryLimit;
    private final LocalFiles files;
    private final Set<String> inputs = new HashSet<>();
    private final Cancellation cancellation;
    private final long opened = System.nanoTime();
    private volatile boolean reusable = true;
    private boolean confined;
    private boolean closed;

    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    /** DuckDB refused or failed a statement. Where the SQL is a user's, {@link UserSql} says whose fault that is. */
    static final class Failure extends AssayException {
        /** What the driver puts before some errors. */
        private static final Pattern WRAPPING =
                Pattern.compile("^Invalid Input Error: Attempting to execute an unsuccessful.*\\nError: ");

        private final String engineMessage;

        Failure(SQLException cause) {
            this(WRAPPING.matcher(String.valueOf(cause.getMessage())).replaceFirst(""), cause);
        }

        private Failure(String engineMessage, SQLException cause) {
            super(ErrorCode.ENGINE_FAILED, "DuckDB failed: " + engineMessage, cause);
            this.engineMessage = engineMessage;
        }

        String engineMessage() {
            return engineMessage;
        }
    }

    private Session(Connection connection, Path spill, EngineSettings settings, Cancellation cancellation) {
        this.files = settings.files().get();
        this.memoryLimit = settings.memoryLimit();
        this.connection = connection;
        this.spill = spill;
        this.cancellation = cancellation;
    }

    static Session open(EngineSettings settings, Cancellation cancellation) {
        Path spill = Folders.create(settings.scratch()).resolve("duckdb-" + UUID.randomUUID());
        Session session;
        try {
            session = new Session(SpareDatabases.take(), spill, settings, cancellation);
        } catch (SQLException e) {
            throw new Failure(e);
        }
        try {
            session.run("SET memory_limit = %s; SET temp_directory = %s"
                    .formatted(Sql.text(settings.memoryLimit()), Sql.text(spill.toString())));
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** For work whose order of rows means nothing: it then runs in parallel and in less memory. */
    Session unordered() {
        run("SET preserve_insertion_order = false");
        return this;
    }

    /** The exception in an {@link #unordered} session. */
    void runInOrder(String sql) {
        run("SET preserve_insertion_order = true");
        run(sql);
        unordered();
    }

    /** With no more memory than this, nor than the session has. */
    void runWithin(long bytes, String sql) {
        run("SET memory_limit = '%sB'".formatted(Math.min(bytes, memoryBytes())));
        run(sql);
        run("SET memory_limit = " + Sql.text(memoryLimit));
    }

    /** Where DuckDB finds the files that the manifests name. They stay there until this session is closed. */
    List<String> paths(List<String> locations) {
        List<String> paths = files.fetch(locations, cancellation);
        inputs.addAll(paths);
        return paths;
    }

    /** A Parquet file with no rows, unless this session was confined before it had one. */
    Optional<String> emptyFile() {
        String file = spill.resolve("empty.parquet").toString();
        if (!confined && !inputs.contains(file)) {
            Folders.create(spill);
            run("COPY (SELECT 0 AS unread WHERE false) TO %s (FIELD_IDS {unread: %s})"
                    .formatted(Sql.text(file), MetadataColumns.ROW_POSITION.fieldId()));
            inputs.add(file);
        }
        return Optional.of(file).filter(inputs::contains);
    }

    /** Where the right side of each join is known to be the smaller: DuckDB then builds its hash tables from those. */
    Session joinsAsWritten() {
        run("SET disabled_optimizers = 'join_order,build_side_probe_side'");
        return this;
    }

    /** Lets a join with this many positions skip the row groups that hold none. */
    Session findingPositions() {
        run("SET dynamic_or_filter_threshold = 1000");
        return this;
    }

    /** From here on, and for good, no setting can be changed, and no file opened but in these folders or from {@link #paths}. */
    void confine(Collection<String> folders) {
        confined = true;
        reusable = false;
        // An allowed directory covers what is in it, but not a look at the directory itself.
        run("SET allowed_paths = [" + Sql.texts(inputs) + "]::VARCHAR[] || [" + Sql.texts(folders) + "]::VARCHAR[]");
        run("SET allowed_directories = [" + Sql.texts(folders) + "]");
        run("SET enable_external_access = false");
        run("SET lock_configuration = true");
    }

    void define(String name, BiFunction<@Nullable String, Integer, @Nullable String> function) {
        reusable = false;
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(name)
                    .withParameters(String.class, Integer.class)
                    .withReturnType(String.class)
                    .withFunction(function)
                    .register(connection);
            // The driver lists every function that was ever registered, and would grow with each job.
            DuckDBDriver.clearFunctionsRegistry();
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    DuckDBAppender appender(String table) throws SQLException {
        return connection.unwrap(DuckDBConnection.class).createAppender(DuckDBConnection.DEFAULT_SCHEMA, table);
    }

    /** From here on, statements fail once this much time has passed in all. */
    void limitTo(Duration limit) {
        timeLimit = limit;
        // Again and again, since an interrupt between two statements is lost.
        alarm = ALARMS.scheduleWithFixedDelay(
                overtime::cancel, limit.toMillis(), ALARM_REPEAT_MILLIS, TimeUnit.MILLISECONDS);
    }

    long memoryBytes() {
        // DuckDB shows the lack of a limit in a unit that it cannot parse.
        return count("SELECT coalesce(TRY(parse_formatted_bytes(current_setting('memory_limit'))), %s)::BIGINT"
                .formatted(Long.MAX_VALUE));
    }

    Cancellation cancellation() {
        return cancellation;
    }

    /** For files that pass between sessions. It is deleted with this one. */
    Path newFolder() {
        return Folders.create(spill.resolve(UUID.randomUUID().toString()));
    }

    void run(String sql) {
        forEach(sql, row -> {});
    }

    long count(String sql) {
        return list(sql, row -> row.getLong(1)).get(0);
    }

    <T> List<T> list(String sql, RowReader<T> reader) {
        List<T> rows = new ArrayList<>();
        forEach(sql, row -> rows.add(reader.read(row)));
        return rows;
    }

    /** The whole result is held in memory: the driver ends a streamed one that fails half-way as if it were complete. */
    void forEach(String sql, RowVisitor visitor) {
        try (Statement statement = connection.createStatement();
                Cancellation.Registration ignored = cancellation.whileRunning(() -> interrupt(statement));
                Cancellation.Registration timed = overtime.whileRunning(() -> interrupt(statement))) {
            cancellation.throwIfCancelled();
            if (statement.execute(sql)) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        visitor.visit(rows);
                    }
                }
            }
        } catch (SQLException e) {
            reusable = false;
            cancellation.throwIfCancelled();
            if (overtime.isCancelled()) {
                throw new AssayException(
                        ErrorCode.SQL_OVER_LIMIT,
                        "The SQL ran for over "
                                + timeLimit.toString().substring(2).toLowerCase(Locale.ROOT)
                                + ", and was stopped. Make it do less, or raise ASSAY_QUERY_TIME_LIMIT (for a model or a rule, ASSAY_ENGINE_TIME_LIMIT).",
                        e);
            }
            // Not as a Failure, for which callers blame the SQL or the file that was being read.
            if (String.valueOf(e.getMessage()).contains("IO Error") && Causes.includeLackOfSpace(e)) {
                throw new AssayException(ErrorCode.ENGINE_FAILED, "DuckDB failed: " + e.getMessage(), e);
            }
            // DuckDB words the loss of a file in many ways, some of which would blame the SQL.
            if (!inputs.stream().map(Path::of).allMatch(Files::exists)) {
                throw new AssayException(ErrorCode.INTERRUPTED, "A table was replaced while it was being read.", e);
            }
            throw new Failure(e);
        }
    }

    private static ScheduledThreadPoolExecutor alarms() {
        ScheduledThreadPoolExecutor alarms = new ScheduledThreadPoolExecutor(1, Daemons.named("sql-time-limits"));
        alarms.setRemoveOnCancelPolicy(true);
        return alarms;
    }

    private static void interrupt(Statement statement) {
        try {
            statement.cancel();
        } catch (SQLException alreadyOver) {
            // The statement has ended, and the next one will not start.
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (alarm != null) {
            alarm.cancel(false);
        }
        try (files) {
            // An interrupt that comes late must not meet the next job.
            SpareDatabases.release(
                    connection,
                    reusable
                            && alarm == null
                            && !cancellation.isCancelled()
                            && System.nanoTime() - opened < SMALL_JOB.toNanos());
        } catch (SQLException e) {
            throw new Failure(e);
        } finally {
            Folders.deleteTree(spill);
        }
    }
}
