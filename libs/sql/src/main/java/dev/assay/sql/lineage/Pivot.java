package dev.assay.sql.lineage;

import static dev.assay.sql.lineage.Nodes.list;
import static dev.assay.sql.lineage.Nodes.text;
import static dev.assay.sql.lineage.Nodes.texts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.lineage.Role;
import dev.assay.sql.lineage.Value.Named;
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
    private final JsonNode table;
    private final Scope source;
    /** The source's columns that are pivoted; the others pass through. */
    private final Set<String> consumed = new HashSet<>();

    Pivot(Analysis analysis, JsonNode table, Scope source) {
        this.analysis = analysis;
        this.table = table;
        this.source = source;
    }

    Relation result() {
        return texts(table, "unpivot_names").isEmpty() ? pivot() : unpivot();
    }

    private Relation pivot() {
        Set<Origin> choosing = new HashSet<>();
        List<String> prefixes = List.of("");
        for (JsonNode pivot : list(table, "pivots")) {
            List<JsonNode> entries = list(pivot, "entries");
            if (entries.isEmpty()) {
                throw new CannotTell(table, "a PIVOT that does not list its values");
            }
            Value on = Value.computed(
                    list(pivot, "pivot_expressions").stream().map(this::consume).toList());
            choosing.addAll(on.as(Role.CONDITION));
            entries.stream()
                    .flatMap(entry -> list(entry, "values").stream())
                    .forEach(value -> analysis.compare(
                            List.of(on, Value.literal(text(value, "value"), analysis.lineOf(table))), false));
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
        List<JsonNode> aggregates = list(table, "aggregates");
        if (aggregates.isEmpty()) {
            return List.of(new Named("", Calls.countOfRows(source)));
        }
        return aggregates.stream()
                .map(aggregate -> new Named(
                        text(aggregate, "alias").isEmpty() && aggregates.size() > 1
                                ? analysis.binder.nameOf(aggregate)
                                : text(aggregate, "alias"),
                        consume(aggregate)))
                .toList();
    }

    private List<Named> groups() {
        List<String> named = texts(table, "groups");
        return named.isEmpty()
                ? others()
                : named.stream().map(name -> new Named(name, column(name))).toList();
    }

    private Relation unpivot() {
        JsonNode pivot = list(table, "pivots").get(0);
        List<List<Value>> entries = new ArrayList<>();
        for (JsonNode entry : list(pivot, "entries")) {
            JsonNode expression = entry.path("star_expr");
            if (!expression.isObject()) {
                entries.add(list(entry, "values").stream()
                        .map(value -> column(text(value, "value")))
                        .toList());
            } else if (Nodes.function(expression).equals("row")) {
                entries.add(
                        list(expression, "children").stream().map(this::consume).toList());
            } else if (Stars.hasStar(expression)) {
                for (Named column : analysis.stars.columnsOf(expression, source)) {
                    consumed.add(Nodes.key(column.name()));
                    entries.add(List.of(column.value()));
                }
            } else {
                entries.add(List.of(consume(expression)));
            }
        }
        List<Named> columns = new ArrayList<>(others());
        columns.add(new Named(texts(pivot, "unpivot_names").get(0), Value.CONSTANT));
        Set<Origin> rows = new HashSet<>(source.from.rows());
        List<String> names = texts(table, "unpivot_names");
        for (int i = 0; i < names.size(); i++) {
            int position = i;
            Value value = Value.anyOf(
                    entries.stream().map(entry -> entry.get(position)).toList());
            columns.add(new Named(names.get(i), value));
            rows.addAll(table.path("include_nulls").asBoolean() ? Set.of() : value.as(Role.FILTER));
        }
        return new Relation(columns, rows, source.from.tables());
    }

    private Value consume(JsonNode expression) {
        Nodes.within(expression)
                .map(node -> texts(node, "column_names"))
                .filter(parts -> !parts.isEmpty())
                .forEach(parts -> consumed.add(Nodes.key(parts.get(parts.size() - 1))));
        return analysis.expressions.of(expression, source);
    }

    private Value column(String name) {
        consumed.add(Nodes.key(name));
        return analysis.named(source.from.column(name).orElseThrow(() -> new CannotTell(table, "the name " + name)));
    }

    private List<Named> others() {
        return analysis.stars.everyColumn(source).stream()
                .filter(column -> !consumed.contains(Nodes.key(column.name())))
                .toList();
    }

    private static String nameOf(JsonNode entry) {
        return text(entry, "alias").isEmpty()
                ? list(entry, "values").stream().map(Pivot::spelt).collect(Collectors.joining("_"))
                : text(entry, "alias");
    }

    private static String spelt(JsonNode value) {
        if (value.path("is_null").asBoolean()) {
            return "NULL";
        }
        String text = text(value, "value");
        return SPELT_AS_IN_JSON.contains(value.at("/type/id").asText()) && !text.isEmpty() ? text : UNSPELT;
    }

    private static String joined(String first, String second) {
        return first.isEmpty() || second.isEmpty() ? first + second : first + "_" + second;
    }
}
