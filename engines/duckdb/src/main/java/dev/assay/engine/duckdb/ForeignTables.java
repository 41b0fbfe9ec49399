package dev.assay.engine.duckdb;

import dev.assay.api.query.TableColumn;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.engine.EngineSettings;
import dev.assay.sql.tree.Parse;
import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.types.Type;

/**
 * Reads tables that are not Assay's, on the user's own machine: a DuckDB file, and files of rows. It is not confined, and
 * no service may use it. A relation is SQL that can stand after FROM.
 */
public final class ForeignTables implements AutoCloseable {
    private static final int MOST_DIGITS = 38;
    /** Stands for a decimal that says nothing of its digits. */
    public static final String ANY_DECIMAL = "NUMERIC";

    private final EngineSettings settings;
    private final Session session;
    private final Set<String> keywords;

    public ForeignTables(EngineSettings settings) {
        this.settings = settings;
        this.session = Session.open(settings, new Cancellation());
        // A session with a limit is never used again, and this one may have a file attached.
        session.limitTo(Duration.ofDays(1));
        this.keywords = new HashSet<>(session.list(
                "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'",
                row -> row.getString(1)));
    }

    /** In quotes only where it needs them. */
    public String name(String name) {
        return name.matches("[a-z_][a-z0-9_]*") && !keywords.contains(name) ? name : Sql.name(name);
    }

    /** With no guard: it may name any table. */
    public Parse parse(String sql) {
        return ParseTrees.parse(session, sql);
    }

    /** The type in which a table holds such a column exactly, if there is one. */
    public static Optional<Type> twinOf(String duckType) {
        try {
            return Optional.of(DuckTypes.field("c", duckType.replace("TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE"), 0)
                    .type());
        } catch (DuckTypes.NoTwinException e) {
            return Optional.empty();
        }
    }

    /** @param name by which the file's own views know it */
    public void attach(Path file, String name) {
        reading(() -> session.list(
                "ATTACH %s AS %s (READ_ONLY, TYPE duckdb)"
                        .formatted(Sql.text(file.toAbsolutePath().toString()), Sql.name(name)),
                row -> true));
    }

    /** The table or view of an attached file, if it has one. */
    public Optional<String> table(String database, String schema, String name) {
        return session
                .list(
                        "SELECT table_schema, table_name FROM information_schema.tables WHERE table_catalog = %s AND lower(table_schema) = lower(%s) AND lower(table_name) = lower(%s)"
                                .formatted(Sql.text(database), Sql.text(schema), Sql.text(name)),
                        row -> Sql.name(database) + "." + Sql.name(row.getString(1)) + "." + Sql.name(row.getString(2)))
                .stream()
                .findFirst();
    }

    public void findFilesIn(Path folder) {
        session.run("SET file_search_path = " + Sql.text(folder.toAbsolutePath().toString()));
    }

    public List<TableColumn> columns(String relation) {
        return reading(() ->
                session.list("DESCRIBE FROM " + relation, row -> new TableColumn(row.getString(1), row.getString(2))));
    }

    public static String parquet(Path file) {
        return ParquetSql.read(file);
    }

    public String relationOf(PlannedFiles files) {
        return ParquetSql.scan(session, files);
    }

    /** A file as PostgreSQL's COPY writes it, with one more cell before those of the columns. */
    public String csv(Path file, List<TableColumn> columns) {
        String text =
                "read_csv(%s, auto_detect = false, header = false, allow_quoted_nulls = false, quote = '\"', escape = '\"', max_line_size = 67108864, columns = {'\u0001': 'VARCHAR', %s})"
                        .formatted(
                                Sql.text(file.toString()),
                                Sql.join(columns, column -> Sql.text(column.name()) + ": 'VARCHAR'"));
        return "(SELECT %s FROM %s)"
                .formatted(
                        Sql.join(
                                columns,
                                column -> "CAST(%1$s AS %2$s) AS %1$s"
                                        .formatted(
                                                Sql.name(column.name()),
                                                column.type().equals(ANY_DECIMAL)
                                                        ? decimalOf(column, text)
                                                        : column.type())),
                        text);
    }

    /** Types that a file of rows would lose or round are written as text. */
    public void writeParquet(String relation, Path file) {
        String cells = Sql.join(
                columns(relation),
                column -> (column.type().matches("(?s)U?HUGEINT|ENUM.*|UUID|JSON|BLOB|FLOAT")
                                        || twinOf(column.type()).isEmpty()
                                ? "CAST(%1$s AS VARCHAR) AS %1$s"
                                : "%1$s")
                        .formatted(Sql.name(column.name())));
        reading(() -> session.list(
                "COPY (SELECT %s FROM %s) TO %s (FORMAT parquet)".formatted(cells, relation, Sql.text(file.toString())),
                row -> true));
    }

    public TwinRows.Result compare(String ours, String theirs) {
        return reading(() -> new TwinRows(session, settings).compare(ours, columns(ours), theirs, columns(theirs)));
    }

    @Override
    public void close() {
        session.close();
    }

    /** One that holds all its values, or else a double. */
    private String decimalOf(TableColumn column, String text) {
        return session.list("""
                        SELECT CASE WHEN bool_and(regexp_full_match(n, '-?[0-9.]+')) IS NOT false AND whole + scale <= %1$s
                                    THEN 'DECIMAL(%1$s,' || scale || ')' ELSE 'DOUBLE' END
                        FROM (SELECT n, coalesce(max(length(split_part(n, '.', 1))) OVER (), 0) AS whole,
                                     coalesce(max(length(rtrim(split_part(n, '.', 2), '0'))) OVER (), 0) AS scale
                              FROM (SELECT %2$s AS n FROM %3$s UNION ALL SELECT NULL))
                        GROUP BY whole, scale
                        """.formatted(MOST_DIGITS, Sql.name(column.name()), text), row -> row.getString(1))
                .get(0);
    }

    private static <T> T reading(Supplier<T> work) {
        try {
            return work.get();
        } catch (Session.Failure e) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    e.engineMessage().lines().findFirst().orElse(""),
                    e);
        }
    }
}
