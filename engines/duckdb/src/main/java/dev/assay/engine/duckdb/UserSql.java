package dev.assay.engine.duckdb;

import dev.assay.api.query.TableColumn;
import dev.assay.api.registry.Model;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.Layouts;
import dev.assay.tables.Partition;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A user's SELECT behind both guards: its parse tree has been checked, and it runs in a DuckDB that can open only the
 * planned files. Neither is enough alone: the tree may hide a way to a file, and an allowed file can be overwritten.
 */
public final class UserSql implements AutoCloseable {
    static final String RESULT = "assay_result";
    private static final int ROWS_PER_FETCH = 100_000;
    private static final List<String> ENGINE_FAULTS =
            List.of("IO Error", "INTERNAL Error", "FATAL Error", "INTERRUPT Error");

    private static final Pattern PLACE = Pattern.compile("\\s+LINE ([0-9]{1,9}):");

    private final Session session;
    private final List<TableColumn> columns;

    private UserSql(Session session, List<TableColumn> columns) {
        this.session = session;
        this.columns = columns;
    }

    /** Refuses anything but one SELECT over named tables. */
    public static ParsedSelect parse(EngineSettings settings, String sql) {
        return parse(settings, sql, null);
    }

    static ParsedSelect parse(EngineSettings settings, String sql, @Nullable Layer home) {
        try (Session session = Session.open(settings, new Cancellation())) {
            return parse(session, sql, home);
        }
    }

    /** @param tables what each name in the SQL stands for */
    public static UserSql bind(
            EngineSettings settings, Cancellation cancellation, String sql, Map<TableName, PlannedFiles> tables) {
        return bind(settings, cancellation, sql, Scope.of(tables));
    }

    public static UserSql bind(EngineSettings settings, Cancellation cancellation, String sql, Scope scope) {
        return bind(settings, cancellation, sql, scope, session -> List.of());
    }

    /** @param before defines what else the session is to read, and gives the folders that it may write in */
    static UserSql bind(
            EngineSettings settings,
            Cancellation cancellation,
            String sql,
            Scope scope,
            Function<Session, List<String>> before) {
        Map<TableName, PlannedFiles> tables = scope.tables();
        Session session = Session.open(settings, cancellation);
        try {
            String select = asSelect(session, sql, scope.home());
            for (Layer layer : Layer.values()) {
                session.run("CREATE SCHEMA " + layer.label());
            }
            tables.forEach((name, files) -> session.run("CREATE VIEW " + qualified(name) + " AS FROM "
                    + WholeDecimals.asIntegers(
                            new Unsealing(files, "true").opened(session, settings.keys()), files.schema())));
            List<String> writableFolders = before.apply(session);
            session.limitTo(settings.timeLimit());
            session.confine(writableFolders);
            SurrogateKeySql.defineIfNamed(
                    session,
                    Stream.concat(Stream.of(sql), scope.views().stream().map(Model.View::sql))
                            .toList());
            defineViews(session, scope);
            try {
                return defined(session, select);
            } catch (ParsedSelect.Refusal e) {
                throw select.equals(sql) ? placed(e, session, sql) : e;
            }
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** An error's text shows only a cut-out of its line. The planner's JSON has the exact place. */
    private static ParsedSelect.Refusal placed(ParsedSelect.Refusal refusal, Session session, String sql) {
        if (refusal.line() == 0) {
            return refusal;
        }
        int offset = session.list(
                        "SELECT coalesce((json_serialize_plan(%s) ->> 'position')::INTEGER, -1)"
                                .formatted(Sql.text(sql)),
                        row -> row.getInt(1))
                .get(0);
        return offset < 0
                ? refusal
                : ParsedSelect.Refusal.at(
                        refusal.code(),
                        sql.getBytes(StandardCharsets.UTF_8),
                        offset,
                        String.valueOf(refusal.getMessage()));
    }

    /** DESCRIBE and SUMMARIZE are SELECTs to the parser, but cannot stand where a SELECT can. */
    static String asSelect(Session session, String sql, @Nullable Layer home) {
        return parse(session, sql, home).describesATable() ? "FROM query(" + Sql.text(sql) + ")" : sql;
    }

    /** @param session confined, and with the tables that the SELECT reads */
    static UserSql defined(Session session, String select) {
        return new UserSql(session, blamingTheSql(() -> define(session, RESULT, select)));
    }

    Session session() {
        return session;
    }

    /** As the SQL names them, so two may share a name. */
    public List<TableColumn> columns() {
        return columns;
    }

    /**
     * The indexes of the columns that a table of the result has. Of Assay's own, which each side of a join brings, it
     * keeps the first.
     */
    List<Integer> stored() {
        return stored(columns);
    }

    private static List<Integer> stored(List<TableColumn> columns) {
        List<String> names = columns.stream().map(TableColumn::name).toList();
        return IntStream.range(0, names.size())
                .filter(index -> !ColumnNames.isReserved(names.get(index)) || names.indexOf(names.get(index)) == index)
                .boxed()
                .toList();
    }

    /** The schema of a table that holds the result exactly. */
    public Schema tableSchema() {
        List<NestedField> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (TableColumn column : stored().stream().map(columns::get).toList()) {
            if (!names.add(column.name().toLowerCase(Locale.ROOT))) {
                throw new AssayException(
                        ErrorCode.SQL_INVALID,
                        "The result has two columns named " + column.name() + ". Give one another name with AS.");
            }
            try {
                int lastId =
                        fields.isEmpty() ? 0 : fields.get(fields.size() - 1).fieldId();
                fields.add(DuckTypes.field(column.name(), column.type(), lastId));
            } catch (DuckTypes.NoTwinException e) {
                throw new AssayException(
                        ErrorCode.SQL_INVALID,
                        "The column " + column.name() + " is of type " + column.type()
                                + ", which an Iceberg table cannot hold. CAST it to a number, a timestamp or text.",
                        e);
            }
        }
        return Layouts.schemaOf(fields, ErrorCode.SQL_INVALID);
    }

    /** Gives each row in order, each cell as DuckDB prints it, and a nested one as JSON. */
    public void forEachRow(Consumer<List<@Nullable String>> consumer) {
        forEachRow(null, consumer);
    }

    /** The same for the first rows only, if there is a limit. Returns whether there are more. */
    public boolean forEachRow(@Nullable Integer limit, Consumer<List<@Nullable String>> consumer) {
        List<Integer> positions = IntStream.range(0, columns.size()).boxed().toList();
        String select = Sql.join(
                positions,
                i -> "CAST(" + (columns.get(i).nested() ? "to_json(#" + (i + 1) + ")" : "#" + (i + 1))
                        + " AS VARCHAR) AS c" + i);
        // A table can spill to disk, and its row ids keep the SELECT's order.
        run(() -> session.run("CREATE TABLE cells AS SELECT " + select + " FROM " + RESULT
                + (limit == null ? "" : " LIMIT " + (limit + 1L))));
        long found = session.count("SELECT count(*) FROM cells");
        long rows = limit == null ? found : Math.min(found, limit);
        for (long first = 0; first < rows; first += ROWS_PER_FETCH) {
            session.forEach(
                    "FROM cells WHERE rowid >= %s AND rowid < %s ORDER BY rowid"
                            .formatted(first, Math.min(rows, first + ROWS_PER_FETCH)),
                    row -> {
                        List<@Nullable String> cells = new ArrayList<>();
                        for (int position : positions) {
                            cells.add(row.getString(position + 1));
                        }
                        consumer.accept(cells);
                    });
        }
        return found > rows;
    }

    public long countRows() {
        return blamingTheSql(() -> session.count("SELECT count(*) FROM " + RESULT));
    }

    /** The first column of the first rows as text, NULL as the empty one. */
    List<String> firstCells(int rows) {
        return blamingTheSql(() -> session.list(
                "SELECT coalesce(CAST(#1 AS VARCHAR), '') FROM " + RESULT + " LIMIT " + rows, row -> row.getString(1)));
    }

    void writeTo(Path folder, Schema schema) {
        run(() -> session.run(ParquetSql.write(RESULT, schema, folder)));
    }

    Map<Partition, Path> writeTo(Path folder, TableTransaction transaction) {
        return blamingTheSql(() -> Staging.write(session, transaction, RESULT, folder));
    }

    @Override
    public void close() {
        session.close();
    }

    /** A view is a user's SQL too, so it comes after the confinement and passes the same check. */
    private static void defineViews(Session session, Scope scope) {
        for (Model.View view : scope.views()) {
            parse(session, view.sql(), null);
            run(() -> {
                String whole = Sql.name("\u0001" + view.name());
                List<TableColumn> columns = define(session, whole, view.sql());
                session.run("CREATE VIEW %s AS SELECT %s FROM main.%s"
                        .formatted(
                                qualified(view.name()), Sql.join(stored(columns), index -> "#" + (index + 1)), whole));
            });
        }
        Stream.concat(scope.tables().keySet().stream(), scope.views().stream().map(Model.View::name))
                .filter(name -> name.layer() == scope.home())
                .forEach(name -> session.run("CREATE VIEW " + Sql.name(name.name()) + " AS FROM " + qualified(name)));
    }

    static String qualified(TableName name) {
        return name.layer().label() + "." + Sql.name(name.name());
    }

    static ParsedSelect parse(Session session, String sql, @Nullable Layer home) {
        if (sql.indexOf('\0') >= 0) {
            throw new AssayException(ErrorCode.SQL_INVALID, "The SQL has a NUL character. Save it as UTF-8.");
        }
        return ParsedSelect.of(sql, ParseTrees.parse(session, sql), home);
    }

    /** The SQL is known to be one statement, and comes last: nothing of it can reach out of the view. */
    private static List<TableColumn> define(Session session, String view, String sql) {
        List<TableColumn> columns =
                session.list("DESCRIBE " + sql, row -> new TableColumn(row.getString(1), row.getString(2)));
        // DuckDB would call a second _row _row_1, which another column may be called.
        List<Integer> stored = stored(columns);
        String names = stored.size() == columns.size()
                ? ""
                : IntStream.range(0, columns.size())
                        .mapToObj(index -> Sql.name(
                                stored.contains(index) ? columns.get(index).name() : "\u0001" + index))
                        .collect(Collectors.joining(", ", "(", ")"));
        session.run("CREATE VIEW " + view + names + " AS " + sql);
        return columns;
    }

    static void run(Runnable statement) {
        blamingTheSql(() -> {
            statement.run();
            return true;
        });
    }

    /** The driver tells kinds of error apart by nothing but the start of the message. */
    static <T> T blamingTheSql(Supplier<T> work) {
        try {
            return work.get();
        } catch (Session.Failure e) {
            String message = e.engineMessage();
            if (ENGINE_FAULTS.stream().anyMatch(message::startsWith)) {
                throw e;
            }
            if (message.startsWith("Out of Memory Error")) {
                throw new ParsedSelect.Refusal(
                        ErrorCode.SQL_OVER_LIMIT,
                        0,
                        "The SQL needs more memory than it may have, even with the disk's help. Make it hold less at once, or raise ASSAY_ENGINE_MEMORY_LIMIT.");
            }
            ErrorCode code = message.startsWith("Permission Error") ? ErrorCode.SQL_NOT_ALLOWED : ErrorCode.SQL_INVALID;
            // What follows LINE quotes the statement around the user's SQL, not the SQL itself.
            Matcher place = PLACE.matcher(message);
            boolean placed = place.find();
            throw new ParsedSelect.Refusal(
                    code,
                    placed ? Integer.parseInt(place.group(1)) : 0,
                    placed ? message.substring(0, place.start()) : message);
        }
    }
}
