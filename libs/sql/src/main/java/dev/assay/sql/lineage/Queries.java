package dev.assay.sql.lineage;

import static dev.assay.sql.lineage.Nodes.is;
import static dev.assay.sql.lineage.Nodes.list;
import static dev.assay.sql.lineage.Nodes.present;
import static dev.assay.sql.lineage.Nodes.text;
import static dev.assay.sql.lineage.Nodes.texts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.lineage.Role;
import dev.assay.sql.lineage.Value.Named;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows SELECTs, set operations and common table expressions. */
final class Queries {
    private final Analysis analysis;

    Queries(Analysis analysis) {
        this.analysis = analysis;
    }

    Relation of(JsonNode query, Scope outer) {
        Scope scope = withCtes(query, outer);
        return switch (text(query, "type")) {
            case "SELECT_NODE" -> select(query, scope);
            case "SET_OPERATION_NODE" -> setOperation(query, scope);
            case "RECURSIVE_CTE_NODE" -> recursive(query, scope);
            default -> throw new CannotTell(query, "a " + Nodes.words(text(query, "type")));
        };
    }

    /** Each is followed when it is first read, as DuckDB does not bind one that nothing reads. */
    private Scope withCtes(JsonNode query, Scope outer) {
        Scope scope = outer;
        Map<String, Relation> followed = new HashMap<>();
        for (JsonNode cte : list(query.path("cte_map"), "map")) {
            Scope before = scope;
            String name = text(cte, "key");
            scope = before.withCte(name, () -> {
                Relation result = followed.get(name);
                if (result == null) {
                    result = of(cte.at("/value/query/node"), before).renamed(texts(cte.path("value"), "aliases"));
                    followed.put(name, result);
                }
                return result;
            });
        }
        return scope;
    }

    private Relation select(JsonNode query, Scope outer) {
        Scope scope = outer.inner(analysis.fromClauses.of(query.path("from_table"), outer));
        Set<Origin> rows = new HashSet<>(scope.from.rows());
        boolean groupByAll = text(query, "aggregate_handling").equals("FORCE_AGGREGATES");
        Set<String> grouped = new HashSet<>();
        List<Named> columns = new ArrayList<>();
        for (JsonNode item : list(query, "select_list")) {
            int aggregatesBefore = scope.aggregatesSeen();
            int outerNamesBefore = scope.outerNamesSeen();
            List<Named> given = analysis.stars.columnsOf(item, scope);
            boolean aggregated = scope.aggregatesSeen() > aggregatesBefore;
            for (Named column : given) {
                columns.add(column);
                if (!text(item, "alias").isEmpty() || is(item, "STAR")) {
                    scope.alias(
                            column.name(),
                            new Scope.Alias(column.value(), aggregated, scope.outerNamesSeen() > outerNamesBefore));
                }
                if (groupByAll && !aggregated) {
                    rows.addAll(column.value().as(Role.GROUP));
                }
            }
        }
        for (JsonNode group : list(query, "group_expressions")) {
            rows.addAll(byNumber(group, columns)
                    .map(value -> value.as(Role.GROUP))
                    .orElseGet(() -> as(Role.GROUP, group, scope)));
            if (is(group, "COLUMN_REF")) {
                texts(group, "column_names").forEach(name -> grouped.add(Nodes.key(name)));
            }
        }
        present(query, "where_clause", "qualify").forEach(filter -> rows.addAll(as(Role.FILTER, filter, scope)));
        Set<String> hiding = new HashSet<>(scope.aliasNames());
        hiding.removeAll(grouped);
        present(query, "having")
                .forEach(filter -> rows.addAll(scope.withAliasesFirst(hiding, () -> as(Role.FILTER, filter, scope))));
        rows.addAll(scope.unnested);
        return modified(query, new Relation(columns, rows, scope.from.tables()), scope);
    }

    private Relation setOperation(JsonNode query, Scope scope) {
        Relation left = of(query.path("left"), scope);
        Relation right = of(query.path("right"), scope);
        String kind = text(query, "setop_type");
        Relation result = switch (kind) {
            case "UNION", "INTERSECT" -> byPosition(query, left, right);
            case "UNION_BY_NAME" -> byName(query, left, right);
            case "EXCEPT" -> left.decidedBy(right.rows());
            default -> throw new CannotTell(query, Nodes.words(kind));
        };
        if (!kind.startsWith("UNION")) {
            result = result.decidedBy(left.allAs(Role.FILTER)).decidedBy(right.allAs(Role.FILTER));
        } else if (!query.path("setop_all").asBoolean()) {
            result = result.decidedBy(result.allAs(Role.GROUP));
        }
        return modified(query, result, scope.inner(From.of("", "", result)));
    }

    /** The recursive half is followed again until it adds nothing. */
    private Relation recursive(JsonNode query, Scope scope) {
        Relation result = of(query.path("left"), scope).renamed(texts(query, "aliases"));
        while (true) {
            Relation known = result;
            result = byPosition(
                    query, known, of(query.path("right"), scope.withCte(text(query, "cte_name"), () -> known)));
            if (result.equals(known)) {
                break;
            }
        }
        Scope own = scope.inner(From.of("", text(query, "cte_name"), result));
        for (JsonNode key : list(query, "key_targets")) {
            result = result.decidedBy(as(Role.GROUP, key, own));
        }
        boolean distinct = !query.path("union_all").asBoolean()
                && list(query, "key_targets").isEmpty();
        return distinct ? result.decidedBy(result.allAs(Role.GROUP)) : result;
    }

    private static Relation byPosition(JsonNode query, Relation left, Relation right) {
        if (left.columns().size() != right.columns().size()) {
            throw new CannotTell(query, "how the halves of a set operation line up");
        }
        return both(
                IntStream.range(0, left.columns().size())
                        .mapToObj(i ->
                                either(left.columns().get(i), right.columns().get(i)))
                        .toList(),
                left,
                right);
    }

    private static Relation byName(JsonNode query, Relation left, Relation right) {
        Map<String, Named> columns = new LinkedHashMap<>();
        Stream.concat(left.columns().stream(), right.columns().stream())
                .forEach(column -> columns.merge(Nodes.key(column.name()), column, Queries::either));
        if (columns.containsKey("")) {
            throw new CannotTell(query, "a UNION BY NAME of a column without a name; give it one with AS");
        }
        return both(List.copyOf(columns.values()), left, right);
    }

    private static Named either(Named left, Named right) {
        return new Named(left.name(), left.value().or(right.value()));
    }

    private static Relation both(List<Named> columns, Relation left, Relation right) {
        return new Relation(
                columns, Value.union(left.rows(), right.rows()), Value.union(left.tables(), right.tables()));
    }

    /** DISTINCT, ORDER BY and LIMIT. */
    private Relation modified(JsonNode query, Relation result, Scope scope) {
        Set<Origin> rows = new HashSet<>();
        for (JsonNode modifier : list(query, "modifiers")) {
            switch (text(modifier, "type")) {
                case "DISTINCT_MODIFIER" -> {
                    List<JsonNode> on = list(modifier, "distinct_on_targets");
                    rows.addAll(on.isEmpty() ? result.allAs(Role.GROUP) : Set.of());
                    on.forEach(term -> rows.addAll(term(Role.GROUP, term, result, scope)));
                }
                case "ORDER_MODIFIER" ->
                    Nodes.terms(modifier, "orders").forEach(term -> rows.addAll(term(Role.SORT, term, result, scope)));
                case "LIMIT_MODIFIER", "LIMIT_PERCENT_MODIFIER" ->
                    present(modifier, "limit", "offset").forEach(limit -> rows.addAll(as(Role.FILTER, limit, scope)));
                default -> throw new CannotTell(query, "a " + Nodes.words(text(modifier, "type")));
            }
        }
        return result.decidedBy(rows);
    }

    /** A term that is ALL, a number or a bare name means the result's columns before those of the FROM clause. */
    private Set<Origin> term(Role role, JsonNode collated, Relation result, Scope scope) {
        JsonNode term = is(collated, "COLLATE") ? collated.path("child") : collated;
        if (Stars.isAll(term)) {
            return result.allAs(role);
        }
        List<String> name = texts(term, "column_names");
        return byNumber(term, result.columns())
                .or(() -> result.columns().stream()
                        .filter(column -> name.size() == 1 && Nodes.same(column.name(), name.get(0)))
                        .map(Named::value)
                        .reduce((earlier, later) -> later))
                .or(() -> is(term, "POSITIONAL_REFERENCE")
                        ? at(term.path("index").asInt(), result.columns())
                        : Optional.empty())
                .map(value -> value.as(role))
                .orElseGet(() -> as(role, term, scope));
    }

    private static Optional<Value> byNumber(JsonNode term, List<Named> columns) {
        return Nodes.constant(term).filter(JsonNode::isIntegralNumber).flatMap(number -> at(number.asInt(), columns));
    }

    private static Optional<Value> at(int position, List<Named> columns) {
        return position < 1 || position > columns.size()
                ? Optional.empty()
                : Optional.of(columns.get(position - 1).value());
    }

    private Set<Origin> as(Role role, JsonNode expression, Scope scope) {
        return Value.computed(analysis.stars.valuesOf(expression, scope)).as(role);
    }
}
