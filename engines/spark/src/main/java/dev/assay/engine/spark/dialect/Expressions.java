package dev.assay.engine.spark.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.engine.duckdb.TypedSelect;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Translates the expressions of DuckDB's parse tree, and refuses each that it does not know.
 *
 * @param columns translates the parts of a column's name
 */
record Expressions(TypedSelect select, Function<List<String>, String> columns) {
    private static final Map<String, String> COMPARISONS = Map.of(
            "COMPARE_EQUAL", "=",
            "COMPARE_NOTEQUAL", "<>",
            "COMPARE_LESSTHAN", "<",
            "COMPARE_GREATERTHAN", ">",
            "COMPARE_LESSTHANOREQUALTO", "<=",
            "COMPARE_GREATERTHANOREQUALTO", ">=",
            "COMPARE_DISTINCT_FROM", "IS DISTINCT FROM",
            "COMPARE_NOT_DISTINCT_FROM", "IS NOT DISTINCT FROM");

    String translate(JsonNode node) {
        String type = node.path("type").asText();
        return switch (node.path("class").asText()) {
            case "COLUMN_REF" ->
                columns.apply(node.path("column_names")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList());
            case "CONSTANT" -> constant(node);
            case "FUNCTION", "WINDOW" -> new Calls(this).translate(node);
            case "CAST" ->
                Casts.of(node, translate(node.path("child")))
                        .orElseThrow(() -> refusal(
                                node,
                                (node.path("try_cast").asBoolean() ? "TRY_CAST" : "a cast") + " from "
                                        + Kind.names(List.of(node.path("child"))) + " to " + TypedSelect.typeOf(node)));
            case "COMPARISON" ->
                "("
                        + String.join(
                                " " + Objects.requireNonNull(COMPARISONS.get(type)) + " ",
                                alike(node, List.of(node.path("left"), node.path("right"))))
                        + ")";
            case "BETWEEN" ->
                "(%s BETWEEN %s AND %s)"
                        .formatted(alike(node, List.of(node.path("input"), node.path("lower"), node.path("upper")))
                                .toArray());
            case "CONJUNCTION" ->
                node.path("children")
                        .valueStream()
                        .map(this::translate)
                        .collect(Collectors.joining(type.equals("CONJUNCTION_AND") ? " AND " : " OR ", "(", ")"));
            case "OPERATOR" -> operator(node, type);
            case "CASE" ->
                node.path("case_checks")
                        .valueStream()
                        .map(check -> "WHEN " + translate(check.path("when_expr")) + " THEN "
                                + translate(check.path("then_expr")))
                        .collect(Collectors.joining(
                                " ", "CASE ", " ELSE " + translate(node.path("else_expr")) + " END"));
            case "SUBQUERY" -> subquery(node);
            default ->
                throw refusal(
                        node, "an expression of the kind " + node.path("class").asText());
        };
    }

    /** One term of an ORDER BY. DuckDB puts NULL last in either direction. */
    String order(JsonNode term) {
        JsonNode value = term.path("expression");
        boolean all = value.path("class").asText().equals("STAR") && !Queries.isGiven(value.path("expr"));
        return (all ? "ALL" : translate(value))
                + (term.path("type").asText().equals("DESCENDING") ? " DESC" : "")
                + (term.path("null_order").asText().contains("FIRST") ? " NULLS FIRST" : " NULLS LAST");
    }

    Unportable refusal(JsonNode node, String what) {
        return new Unportable(what, select.parsed().lineOf(node));
    }

    private String operator(JsonNode node, String type) {
        List<JsonNode> operands = node.path("children").valueStream().toList();
        return switch (type) {
            case "OPERATOR_NOT" -> "(NOT " + translate(operands.get(0)) + ")";
            case "OPERATOR_IS_NULL" -> "(" + translate(operands.get(0)) + " IS NULL)";
            case "OPERATOR_IS_NOT_NULL" -> "(" + translate(operands.get(0)) + " IS NOT NULL)";
            case "OPERATOR_COALESCE" -> "coalesce(" + String.join(", ", alike(node, operands)) + ")";
            case "COMPARE_IN", "COMPARE_NOT_IN" -> {
                List<String> values = alike(node, operands);
                yield "(%s %s (%s))"
                        .formatted(
                                values.get(0),
                                type.equals("COMPARE_IN") ? "IN" : "NOT IN",
                                String.join(", ", values.subList(1, values.size())));
            }
            default -> throw refusal(node, "the operator " + type);
        };
    }

    private String subquery(JsonNode node) {
        String query = "(" + new Queries(this).query(node.at("/subquery/node")) + ")";
        return switch (node.path("subquery_type").asText()) {
            case "SCALAR" -> query;
            case "EXISTS" -> "EXISTS " + query;
            default -> {
                if (!node.path("comparison_type").asText().equals("COMPARE_EQUAL")) {
                    throw refusal(node, "ANY or ALL of a subquery");
                }
                yield "(" + translate(node.path("child")) + " IN " + query + ")";
            }
        };
    }

    /** Each engine has its own idea of which side to cast. */
    private List<String> alike(JsonNode node, List<JsonNode> operands) {
        List<String> values = operands.stream().map(this::translate).toList();
        if (!Kind.signature(operands).matches(Functions.ALIKE)) {
            throw refusal(node, "a comparison or coalesce of " + Kind.names(operands));
        }
        return values;
    }

    private String constant(JsonNode node) {
        JsonNode value = node.at("/value/value");
        return switch (Kind.of(node)) {
            case NULL -> "NULL";
            case TEXT -> Sql.text(value.asText());
            case BOOLEAN -> Boolean.toString(value.asBoolean());
            case DOUBLE -> "double('" + value.asDouble() + "')";
            case INTEGER, DECIMAL -> {
                if (!value.isIntegralNumber()) {
                    throw refusal(node, "a number of over 18 digits");
                }
                String number = BigDecimal.valueOf(
                                        value.asLong(),
                                        node.at("/value/type/type_info/scale").asInt())
                                .toPlainString()
                        + (Kind.of(node) == Kind.DECIMAL ? "BD" : "");
                yield value.asLong() < 0 ? "(" + number + ")" : number;
            }
            default -> throw refusal(node, "a constant of type " + TypedSelect.typeOf(node));
        };
    }
}
