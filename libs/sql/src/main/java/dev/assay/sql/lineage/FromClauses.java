package dev.assay.sql.lineage;

import static dev.assay.sql.lineage.Nodes.list;
import static dev.assay.sql.lineage.Nodes.text;
import static dev.assay.sql.lineage.Nodes.texts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.lineage.Role;
import dev.assay.core.TableName;
import dev.assay.sql.lineage.Value.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;

/** Follows tables, joins, subqueries, VALUES and table functions. */
final class FromClauses {
    private static final List<String> JSON_COLUMNS =
            List.of("key", "value", "type", "atom", "id", "parent", "fullkey", "path");

    private final Analysis analysis;

    FromClauses(Analysis analysis) {
        this.analysis = analysis;
    }

    From of(JsonNode table, Scope scope) {
        return switch (text(table, "type")) {
            case "EMPTY" -> From.NOTHING;
            case "BASE_TABLE" -> named(table, scope);
            case "JOIN" -> join(table, scope);
            case "SUBQUERY" -> aliased(table, "", analysis.queries.of(table.at("/subquery/node"), scope));
            case "EXPRESSION_LIST" -> aliased(table, "", values(table, scope.inner(From.NOTHING)));
            case "TABLE_FUNCTION" ->
                aliased(table, Nodes.function(table.path("function")), function(table, scope.inner(From.NOTHING)));
            case "PIVOT" ->
                aliased(table, "", new Pivot(analysis, table, scope.inner(of(table.path("source"), scope))).result());
            case "SHOW_REF" -> throw new CannotTell(table, "DESCRIBE or SUMMARIZE");
            default -> throw new CannotTell(table, "a " + Nodes.words(text(table, "type")));
        };
    }

    private From named(JsonNode table, Scope scope) {
        String name = text(table, "table_name");
        TableName stored = TableName.of(text(table, "schema_name"), name).orElse(null);
        Schema schema = stored == null ? null : analysis.inputs.get(stored);
        if (stored == null || schema == null) {
            return aliased(table, name, scope.cte(name).orElseThrow(() -> new CannotTell(table, "the table " + name)));
        }
        Relation relation = new Relation(
                schema.columns().stream()
                        .map(field ->
                                new Named(field.name(), Value.stored(stored, List.of(field.name()), field.type())))
                        .toList(),
                Set.of(),
                Set.of(stored));
        return text(table, "alias").isEmpty()
                ? From.of(stored.layer().label(), name, relation)
                : aliased(table, name, relation);
    }

    private static From aliased(JsonNode table, String ownName, Relation relation) {
        String alias = text(table, "alias");
        return From.of("", alias.isEmpty() ? ownName : alias, relation.renamed(texts(table, "column_name_alias")));
    }

    /** Any right side may be lateral, with or without the word. */
    private From join(JsonNode join, Scope scope) {
        From left = of(join.path("left"), scope);
        From right = of(join.path("right"), scope.inner(left));
        String type = text(join, "join_type");
        From joined = left.beside(right);
        for (String name : sharedNames(join, left, right)) {
            Value ofLeft = side(join, left, name);
            Value ofRight = side(join, right, name);
            analysis.compare(List.of(ofLeft, ofRight), false);
            Value shared = switch (type) {
                case "RIGHT" -> ofRight;
                case "FULL", "OUTER" -> ofLeft.or(ofRight);
                default -> ofLeft;
            };
            joined = joined.sharing(name, new From.Using(shared))
                    .decidedBy(ofLeft.or(ofRight).as(Role.JOIN));
        }
        for (JsonNode condition : Nodes.present(join, "condition")) {
            joined = joined.decidedBy(
                    analysis.expressions.of(condition, scope.inner(joined)).as(Role.JOIN));
        }
        return switch (type) {
            case "INNER", "LEFT", "RIGHT", "FULL", "OUTER" -> joined;
            case "SEMI", "ANTI" -> left.decidedBy(joined.rows());
            default -> throw new CannotTell(join, "a " + Nodes.words(type) + " join");
        };
    }

    private static List<String> sharedNames(JsonNode join, From left, From right) {
        if (!text(join, "ref_type").equals("NATURAL")) {
            return texts(join, "using_columns");
        }
        return left.entries().stream()
                .map(entry -> Nodes.key(entry.name()))
                .distinct()
                .filter(name -> right.entries().stream().anyMatch(entry -> Nodes.same(entry.name(), name)))
                .toList();
    }

    private Value side(JsonNode join, From side, String name) {
        return analysis.named(side.column(name).orElseThrow(() -> new CannotTell(join, "the join on " + name)));
    }

    private Relation values(JsonNode table, Scope scope) {
        List<JsonNode> rows = list(table, "values");
        return new Relation(
                IntStream.range(0, rows.get(0).size())
                        .mapToObj(i -> new Named("col" + i, column(rows, i, scope)))
                        .toList(),
                Set.of(),
                Set.of());
    }

    private Value column(List<JsonNode> rows, int position, Scope scope) {
        List<Value> cells = rows.stream()
                .map(row -> analysis.expressions.of(row.get(position), scope))
                .toList();
        // A long list is of constants, and merging those one by one would be quadratic.
        return cells.stream()
                        .allMatch(cell ->
                                cell.origins().isEmpty() && cell.fields().isEmpty())
                ? Value.computed(cells)
                : Value.anyOf(cells);
    }

    private Relation function(JsonNode table, Scope scope) {
        String name = Nodes.function(table.path("function"));
        List<Value> arguments = analysis.expressions.all(list(table.path("function"), "children"), scope);
        Value computed = Value.computed(arguments);
        List<Named> columns = new ArrayList<>();
        switch (name) {
            case "unnest" -> columns.add(new Named(name, arguments.get(0).element()));
            case "range", "generate_series" -> columns.add(new Named(name, computed));
            case "json_each", "json_tree" -> JSON_COLUMNS.forEach(column -> columns.add(new Named(column, computed)));
            default -> throw new CannotTell(table, "the table function " + name);
        }
        if (text(table, "with_ordinality").equals("WITH_ORDINALITY")) {
            columns.add(new Named("ordinality", computed));
        }
        return new Relation(columns, computed.as(Role.JOIN), Set.of());
    }
}
