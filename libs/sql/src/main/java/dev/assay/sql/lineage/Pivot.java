package dev.assay.sql.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.sql.lineage.Value.Named;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Part.PivotColumn;
import dev.assay.sql.tree.Part.PivotEntry;
import dev.assay.sql.tree.TableRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Follows one PIVOT or UNPIVOT. */
final class Pivot {
    private static final Set<String> SPELT_AS_IN_JSON = Set.of("VARCHAR", "INTEGER", "BIGINT", "BOOLEAN");
    /** Stands in a name for a value that only DuckDB can spell; SQL cannot hold it. */
    private static final String UNSPELT = "\0";

    private final Analysis analysis;
    private final TableRef.Pivot table;
    private final Scope source;
    /** The source's columns that are pivoted; the others pass through. */
    private final Set<String> consumed = new HashSet<>();

    Pivot(Analysis analysis, TableRef.Pivot table, Scope source) {
        this.analysis = analysis;
        this.table = table;
        this.source = source;
    }

    Relation result() {
        return table.unpivotNames().isEmpty() ? pivot() : unpivot();
    }

    private Relation pivot() {
        Set<Origin> choosing = new HashSet<>();
        List<String> prefixes = List.of("");
        for (PivotColumn pivot : table.pivots()) {
            List<PivotEntry> entries = pivot.entries();
            if (entries.isEmpty()) {
                throw new CannotTell(table, "a PIVOT that does not list its values");
            }
            Value on = Value.computed(
                    pivot.pivotExpressions().stream().map(this::consume).toList());
            choosing.addAll(on.as(Role.CONDITION));
            entries.stream()
                    .flatMap(entry -> entry.values().stream())
                    .forEach(value -> analysis.compare(
                            List.of(on, Value.literal(value.text().orElse(""), analysis.lineOf(table))), false));
            prefixes = prefixes.stream()
                    .flatMap(prefix -> entries.stream().map(entry -> joined(prefix, nameOf(entry))))
                    .toList();
        }
        List<Named> aggregates = aggregates();
        Relation groups = new Relation(groups(), source.from.rows(), source.from.tables());
        List<Named> columns = new ArrayList<>(groups.columns());
        for (String prefix : prefixes) {
            for (Named aggregate : aggregates) {
                String name = prefix.contains(UNSPELT) ? "" : joined(prefix, aggregate.name());
                columns.add(new Named(name, aggregate.value().plus(choosing)));
            }
        }
        return new Relation(columns, groups.rows(), groups.tables()).decidedBy(groups.allAs(Role.GROUP));
    }

    /** Each under the suffix that it gives its columns. */
    private List<Named> aggregates() {
        List<Expression> aggregates = table.aggregates();
        if (aggregates.isEmpty()) {
            return List.of(new Named("", Calls.countOfRows(source)));
        }
        return aggregates.stream()
                .map(aggregate -> new Named(
                        aggregate.alias().isEmpty() && aggregates.size() > 1
                                ? analysis.binder.nameOf(aggregate)
                                : aggregate.alias(),
                        consume(aggregate)))
                .toList();
    }

    private List<Named> groups() {
        List<String> named = table.groups();
        return named.isEmpty()
                ? others()
                : named.stream().map(name -> new Named(name, column(name))).toList();
    }

    private Relation unpivot() {
        PivotColumn pivot = table.pivots().get(0);
        List<List<Value>> entries = new ArrayList<>();
        for (PivotEntry entry : pivot.entries()) {
            Expression expression = entry.starExpr();
            if (expression == null) {
                entries.add(entry.values().stream()
                        .map(value -> column(value.text().orElse("")))
                        .toList());
            } else if (expression instanceof Call tuple && tuple.name().equals("row")) {
                entries.add(tuple.arguments().stream().map(this::consume).toList());
            } else if (Stars.hasStar(expression)) {
                for (Named column : analysis.stars.columnsOf(expression, source)) {
                    consumed.add(Identifiers.key(column.name()));
                    entries.add(List.of(column.value()));
                }
            } else {
                entries.add(List.of(consume(expression)));
            }
        }
        List<Named> columns = new ArrayList<>(others());
        columns.add(new Named(pivot.unpivotNames().get(0), Value.CONSTANT));
        Set<Origin> rows = new HashSet<>(source.from.rows());
        List<String> names = table.unpivotNames();
        for (int i = 0; i < names.size(); i++) {
            int position = i;
            Value value = Value.anyOf(
                    entries.stream().map(entry -> entry.get(position)).toList());
            columns.add(new Named(names.get(i), value));
            rows.addAll(table.includeNulls() ? Set.of() : value.as(Role.FILTER));
        }
        return new Relation(columns, rows, source.from.tables());
    }

    private Value consume(Expression expression) {
        expression.walkShallow(Expression.Column.class).forEach(column -> consumed.add(Identifiers.key(column.name())));
        return analysis.expressions.of(expression, source);
    }

    private Value column(String name) {
        consumed.add(Identifiers.key(name));
        return analysis.named(source.from.column(name).orElseThrow(() -> new CannotTell(table, "the name " + name)));
    }

    private List<Named> others() {
        return analysis.stars.everyColumn(source).stream()
                .filter(column -> !consumed.contains(Identifiers.key(column.name())))
                .toList();
    }

    private static String nameOf(PivotEntry entry) {
        return entry.alias().isEmpty()
                ? entry.values().stream().map(Pivot::spelt).collect(Collectors.joining("_"))
                : entry.alias();
    }

    private static String spelt(Literal value) {
        if (value.isNull()) {
            return "NULL";
        }
        String text = value.text().orElse("");
        return SPELT_AS_IN_JSON.contains(value.type().id()) && !text.isEmpty() ? text : UNSPELT;
    }

    private static String joined(String first, String second) {
        return first.isEmpty() || second.isEmpty() ? first + second : first + "_" + second;
    }
}
