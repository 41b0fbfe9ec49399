package dev.assay.engine.duckdb;

import dev.assay.api.query.TableColumn;
import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Inspector;
import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** Holds two tables that different tools built against each other: by the values of their rows, whatever their types. */
public final class TwinRows {
    private static final int EXAMPLES = 3;
    private static final int EXAMPLE_CHARACTERS = 200;

    private final Session session;
    private final EngineSettings settings;

    /** @param differing the columns whose values differ, whatever rows they are in */
    public record Result(Side ours, Side theirs, List<String> differing) {
        public boolean equal() {
            return ours.isMatched() && theirs.isMatched();
        }
    }

    /** What one table has and the other has not. The rows go by the columns that both have. */
    public record Side(long rows, long unmatchedRows, List<String> unmatchedColumns, List<String> examples) {
        boolean isMatched() {
            return unmatchedRows == 0 && unmatchedColumns.isEmpty();
        }
    }

    /** @param form the SQL for a value that is equal in both tables if theirs are */
    private record Pair(String name, String type, UnaryOperator<String> form) {}

    TwinRows(Session session, EngineSettings settings) {
        this.session = session;
        this.settings = settings;
    }

    Result compare(String ours, List<TableColumn> ourColumns, String theirs, List<TableColumn> theirColumns) {
        List<Pair> pairs = theirColumns.stream()
                .flatMap(their -> find(ourColumns, their).map(our -> pair(our, their)).stream())
                .toList();
        Path folder = session.newFolder();
        try {
            PlannedFiles one = write(ours, pairs, folder.resolve("ours"));
            PlannedFiles other = write(theirs, pairs, folder.resolve("theirs"));
            Inspector.Difference found = new DuckDbInspector(settings, new Cancellation())
                    .compare(one, other, Set.of(), Inspector.Floats.NEARLY)
                    .orElse(new Inspector.Difference(0, 0, List.of()));
            List<Integer> differing = found.missing() == found.extra()
                    ? found.columns().stream()
                            .map(name -> Integer.parseInt(name.substring(1)))
                            .toList()
                    : List.of();
            List<Integer> shown = differing.isEmpty()
                    ? IntStream.range(0, pairs.size()).boxed().toList()
                    : Stream.concat(Stream.of(0), differing.stream()).distinct().toList();
            return new Result(
                    side(one, other, found.extra(), lacking(ourColumns, theirColumns), pairs, shown),
                    side(other, one, found.missing(), lacking(theirColumns, ourColumns), pairs, shown),
                    differing.stream().map(index -> pairs.get(index).name()).toList());
        } finally {
            Folders.deleteTree(folder);
        }
    }

    private Side side(
            PlannedFiles own,
            PlannedFiles other,
            long unmatched,
            List<String> columns,
            List<Pair> pairs,
            List<Integer> shown) {
        String cells = Sql.join(shown, index -> "c" + index);
        List<String> examples = unmatched == 0 || pairs.isEmpty()
                ? List.of()
                : session.list(
                        "SELECT left(concat_ws(', ', %s), %s) FROM (SELECT %s FROM %s EXCEPT ALL SELECT %3$s FROM %s) ORDER BY ALL LIMIT %s"
                                .formatted(
                                        Sql.join(
                                                shown,
                                                index -> Sql.text(
                                                                pairs.get(index).name() + "=") + " || coalesce(CAST(c"
                                                        + index + " AS VARCHAR), 'NULL')"),
                                        EXAMPLE_CHARACTERS,
                                        cells,
                                        ParquetSql.scan(session, own),
                                        ParquetSql.scan(session, other),
                                        EXAMPLES),
                        row -> row.getString(1));
        return new Side(ParquetSql.storedRows(session, own), unmatched, columns, examples);
    }

    private PlannedFiles write(String relation, List<Pair> pairs, Path folder) {
        List<String> cells = new ArrayList<>(List.of("true AS there"));
        List<NestedField> fields = new ArrayList<>(List.of(DuckTypes.field("there", "BOOLEAN", 0)));
        for (int i = 0; i < pairs.size(); i++) {
            cells.add(pairs.get(i).form().apply(Sql.name(pairs.get(i).name())) + " AS c" + i);
            fields.add(DuckTypes.field("c" + i, pairs.get(i).type(), i + 1));
        }
        Schema schema = new Schema(fields);
        session.run(
                ParquetSql.write("(SELECT " + String.join(", ", cells) + " FROM " + relation + ")", schema, folder));
        return ParquetSql.writtenTo(folder, schema);
    }

    private static Pair pair(TableColumn our, TableColumn their) {
        Predicate<String> either =
                pattern -> our.type().matches(pattern) || their.type().matches(pattern);
        boolean numbers = our.numeric() && their.numeric();
        String name = their.name();
        if (numbers && either.test("FLOAT|DOUBLE")) {
            return new Pair(name, either.test("FLOAT") ? "FLOAT" : "DOUBLE", UnaryOperator.identity());
        }
        String form = "%1$s";
        if (numbers) {
            form = "regexp_replace(CAST(%1$s AS VARCHAR), '\\.0*$|(\\.[0-9]*[1-9])0+$', '\\1')";
        } else if (Stream.of(our, their).allMatch(column -> column.type().matches("DATE|TIMESTAMP[A-Z_ ]*"))) {
            form = "CAST(%1$s AS TIMESTAMP)";
        } else if (either.test("INTERVAL")) {
            form = "epoch(CAST(%1$s AS INTERVAL))";
        } else if (either.test("JSON") && (our.nested() || their.nested())) {
            form = "json(CAST(%1$s AS JSON))";
        } else if (either.test("JSON")) {
            form = "coalesce(CAST(TRY(json(CAST(%1$s AS VARCHAR))) AS VARCHAR), CAST(%1$s AS VARCHAR))";
        }
        return new Pair(name, "VARCHAR", form::formatted);
    }

    private static Optional<TableColumn> find(List<TableColumn> columns, TableColumn wanted) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(wanted.name()))
                .findFirst();
    }

    private static List<String> lacking(List<TableColumn> own, List<TableColumn> others) {
        return own.stream()
                .filter(column -> find(others, column).isEmpty())
                .map(TableColumn::name)
                .toList();
    }
}
