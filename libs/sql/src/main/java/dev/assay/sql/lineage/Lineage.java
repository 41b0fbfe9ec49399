package dev.assay.sql.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's columns come from, one step back.
 *
 * @param rows what decides which rows there are, and so bears on every column
 * @param rowsOf the tables whose rows it is made of, as against those that only a subquery looks at
 * @param named every column that the SQL names, even to no effect: it would not run without them
 * @param doubt why it cannot be told; then every column of every input is an origin, in the role UNKNOWN
 */
public record Lineage(
        List<Column> columns,
        List<Origin> rows,
        List<TableName> rowsOf,
        Set<Origin> named,
        List<Comparison> comparisons,
        @Nullable String doubt) {

    public record Column(String name, List<Origin> origins) {}

    /**
     * Where a column, or what is computed from it, meets a constant: with =, IN, LIKE, a function or a PIVOT.
     *
     * @param like whether the constant is a pattern
     */
    public record Comparison(Origin column, String constant, boolean like, int line) {
        /** Case is ignored, since the column may have gone through upper() or lower(). */
        public boolean meets(String value) {
            if (!like) {
                return constant.equalsIgnoreCase(value);
            }
            String pattern = constant.codePoints()
                    .mapToObj(c -> c == '%' ? ".*" : c == '_' ? "." : Pattern.quote(Character.toString(c)))
                    .collect(Collectors.joining());
            return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                    .matcher(value)
                    .matches();
        }
    }

    /** Of a table that no SQL makes. */
    public static Lineage of(List<Column> columns, List<Origin> rows, List<TableName> rowsOf) {
        return new Lineage(columns, rows, rowsOf, Set.of(), List.of(), null);
    }

    public static Lineage unknown(List<String> columns, Map<TableName, List<InputColumn>> inputs, String doubt) {
        List<Origin> all = inputs.entrySet().stream()
                .flatMap(input -> input.getValue().stream()
                        .map(field -> new Origin(input.getKey(), List.of(field.name()), Role.UNKNOWN)))
                .sorted()
                .toList();
        return new Lineage(
                columns.stream().map(name -> new Column(name, all)).toList(),
                columns.isEmpty() ? all : List.of(),
                inputs.keySet().stream().sorted().toList(),
                Set.copyOf(all),
                List.of(),
                doubt);
    }

    /** The same, with each table's name in the SQL replaced by the table that it stands for. */
    public Lineage resolved(UnaryOperator<TableName> tables) {
        UnaryOperator<Origin> move = origin -> new Origin(tables.apply(origin.table()), origin.path(), origin.role());
        UnaryOperator<List<Origin>> moveAll =
                origins -> origins.stream().map(move).distinct().sorted().toList();
        return new Lineage(
                columns.stream()
                        .map(column -> new Column(column.name(), moveAll.apply(column.origins())))
                        .toList(),
                moveAll.apply(rows),
                rowsOf.stream().map(tables).distinct().sorted().toList(),
                named.stream().map(move).collect(Collectors.toUnmodifiableSet()),
                comparisons.stream()
                        .map(each ->
                                new Comparison(move.apply(each.column()), each.constant(), each.like(), each.line()))
                        .toList(),
                doubt);
    }
}
