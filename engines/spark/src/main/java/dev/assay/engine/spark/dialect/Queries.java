package dev.assay.engine.spark.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.TypedSelect;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Translates a SELECT from DuckDB's parse tree into Spark's SQL, and refuses whatever could mean another thing there. */
public final class Queries {
    private final Expressions expressions;

    Queries(Expressions expressions) {
        this.expressions = expressions;
    }

    /** It reads each table from its {@link #viewOf view}, and nothing else. */
    public static String translate(TypedSelect select) {
        return new Queries(new Expressions(select, Queries::column)).query(select.query());
    }

    public static String viewOf(TableName table) {
        return Sql.name("input_" + table.layer().label() + "_" + table.name());
    }

    static boolean isGiven(JsonNode node) {
        return node.isContainerNode()
                ? !node.isEmpty()
                : !node.isNull() && !node.asText().isEmpty();
    }

    /** A view has no layer, so silver.orders.id becomes orders.id. */
    private static String column(List<String> parts) {
        boolean layered =
                parts.size() > 2 && TableName.of(parts.get(0), parts.get(1)).isPresent();
        return parts.stream().skip(layered ? 1 : 0).map(Sql::name).collect(Collectors.joining("."));
    }

    String query(JsonNode node) {
        String body = switch (node.path("type").asText()) {
            case "SELECT_NODE" -> select(node);
            case "SET_OPERATION_NODE" -> setOperation(node);
            default -> throw expressions.refusal(node, "a recursive CTE");
        };
        JsonNode ctes = node.at("/cte_map/map");
        return (isGiven(ctes) ? "WITH " + Sql.list(ctes, this::cte) + " " : "")
                + body
                + node.path("modifiers").valueStream().map(this::modifier).collect(Collectors.joining());
    }

    private String cte(JsonNode cte) {
        return cteName(cte.path("key")) + names(cte.at("/value/aliases")) + " AS (" + query(cte.at("/value/query/node"))
                + ")";
    }

    private String setOperation(JsonNode node) {
        String operation = node.path("setop_type").asText();
        if (!operation.matches("UNION|EXCEPT|INTERSECT")) {
            throw expressions.refusal(node, "UNION BY NAME");
        }
        return "(%s) %s%s (%s)"
                .formatted(
                        query(node.path("left")),
                        operation,
                        node.path("setop_all").asBoolean() ? " ALL" : "",
                        query(node.path("right")));
    }

    private String select(JsonNode node) {
        refuseIfGiven(node, "sample", "a sample");
        JsonNode from = node.path("from_table");
        String distinct = node.path("modifiers")
                        .valueStream()
                        .anyMatch(each -> each.path("type").asText().equals("DISTINCT_MODIFIER"))
                ? "DISTINCT "
                : "";
        String items = Sql.list(node.path("select_list"), item -> item(item, from));
        String rest = (from.path("type").asText().equals("EMPTY") ? "" : " FROM " + relation(from))
                + clause(" WHERE ", node.path("where_clause"))
                + groups(node)
                + clause(" HAVING ", node.path("having"));
        // Spark has no QUALIFY.
        return isGiven(node.path("qualify"))
                ? "SELECT %s* EXCEPT (assay_qualifies) FROM (SELECT %s, %s AS assay_qualifies%s) WHERE assay_qualifies"
                        .formatted(distinct, items, expressions.translate(node.path("qualify")), rest)
                : "SELECT " + distinct + items + rest;
    }

    private String item(JsonNode item, JsonNode from) {
        if (!item.path("class").asText().equals("STAR")) {
            return expressions.translate(item) + (isGiven(item.path("alias")) ? " AS " + name(item.path("alias")) : "");
        }
        if (item.path("columns").asBoolean()
                || Stream.of("replace_list", "rename_list", "qualified_exclude_list")
                        .map(item::path)
                        .anyMatch(Queries::isGiven)) {
            throw expressions.refusal(item, "COLUMNS, or a star with REPLACE, RENAME or a qualified EXCLUDE");
        }
        if (joinsByName(from)) {
            throw expressions.refusal(item, "a star over a join with USING, whose columns Spark puts in another order");
        }
        return (isGiven(item.path("relation_name")) ? name(item.path("relation_name")) + ".*" : "*")
                + (isGiven(item.path("exclude_list")) ? " EXCEPT" + names(item.path("exclude_list")) : "");
    }

    private static boolean joinsByName(JsonNode from) {
        return from.path("type").asText().equals("JOIN")
                && (isGiven(from.path("using_columns"))
                        || joinsByName(from.path("left"))
                        || joinsByName(from.path("right")));
    }

    private String groups(JsonNode node) {
        if (node.path("aggregate_handling").asText().equals("FORCE_AGGREGATES")) {
            return " GROUP BY ALL";
        }
        JsonNode keys = node.path("group_expressions");
        List<String> sets = node.path("group_sets")
                .valueStream()
                .map(set -> Sql.list(set, index -> expressions.translate(keys.get(index.asInt()))))
                .toList();
        if (sets.size() > 1) {
            // Over no rows Spark gives no grand total.
            throw expressions.refusal(keys.path(0), "ROLLUP, CUBE or GROUPING SETS");
        }
        return sets.isEmpty() || sets.get(0).isEmpty() ? "" : " GROUP BY " + sets.get(0);
    }

    private String modifier(JsonNode modifier) {
        return switch (modifier.path("type").asText()) {
            case "DISTINCT_MODIFIER" -> {
                refuseIfGiven(modifier, "distinct_on_targets", "DISTINCT ON");
                yield "";
            }
            case "ORDER_MODIFIER" -> " ORDER BY " + Sql.list(modifier.path("orders"), expressions::order);
            case "LIMIT_MODIFIER" ->
                clause(" LIMIT ", modifier.path("limit")) + clause(" OFFSET ", modifier.path("offset"));
            default -> throw expressions.refusal(modifier, "a LIMIT in percent");
        };
    }

    private String relation(JsonNode node) {
        refuseIfGiven(node, "sample", "a sample");
        JsonNode alias = isGiven(node.path("alias")) ? node.path("alias") : node.path("table_name");
        String as = isGiven(alias) ? " AS " + name(alias) + names(node.path("column_name_alias")) : "";
        return switch (node.path("type").asText()) {
            // The tree has passed the check that every name is a table's or a CTE's.
            case "BASE_TABLE" ->
                TableName.of(
                                        node.path("schema_name").asText(),
                                        node.path("table_name").asText())
                                .map(Queries::viewOf)
                                .orElse(cteName(node.path("table_name")))
                        + as;
            case "SUBQUERY" -> "(" + query(node.at("/subquery/node")) + ")" + as;
            case "EXPRESSION_LIST" ->
                "VALUES %s AS %s(%s)"
                        .formatted(
                                Sql.list(node.path("values"), row -> "(" + Sql.list(row, expressions::translate) + ")"),
                                name(alias),
                                Sql.list(node.at("/values/0").size(), i -> "col" + i));
            case "JOIN" -> join(node);
            case "TABLE_FUNCTION" ->
                throw expressions.refusal(
                        node.path("function"),
                        "the table function "
                                + node.at("/function/function_name").asText());
            default ->
                throw expressions.refusal(
                        node,
                        node.path("type").asText().equals("PIVOT") ? "PIVOT or UNPIVOT" : "DESCRIBE or SUMMARIZE");
        };
    }

    private String join(JsonNode node) {
        String kind = node.path("ref_type").asText();
        if (!kind.matches("REGULAR|CROSS") || isGiven(node.path("alias"))) {
            throw expressions.refusal(
                    node,
                    kind.matches("REGULAR|CROSS") ? "a join with a name of its own" : "a join of the kind " + kind);
        }
        String type = node.path("join_type").asText();
        String words = kind.equals("CROSS")
                ? "CROSS"
                : switch (type) {
                    case "INNER", "LEFT", "RIGHT", "FULL" -> type;
                    case "SEMI", "ANTI" -> "LEFT " + type;
                    default -> throw expressions.refusal(node, "a join of the kind " + type);
                };
        JsonNode right = node.path("right");
        return relation(node.path("left")) + " " + words + " JOIN "
                + (right.path("type").asText().equals("JOIN") ? "(" + relation(right) + ")" : relation(right))
                + clause(" ON ", node.path("condition"))
                + (isGiven(node.path("using_columns")) ? " USING" + names(node.path("using_columns")) : "");
    }

    private String clause(String words, JsonNode expression) {
        return isGiven(expression) ? words + expressions.translate(expression) : "";
    }

    private void refuseIfGiven(JsonNode node, String field, String what) {
        if (isGiven(node.path(field))) {
            throw expressions.refusal(node, what);
        }
    }

    /** With a prefix, so that a name that Spark took for no CTE would not be one of the session's views either. */
    private static String cteName(JsonNode name) {
        return Sql.name("cte_" + name.asText());
    }

    private static String name(JsonNode name) {
        return Sql.name(name.asText());
    }

    private static String names(JsonNode names) {
        return isGiven(names) ? " (" + Sql.list(names, Queries::name) + ")" : "";
    }
}
