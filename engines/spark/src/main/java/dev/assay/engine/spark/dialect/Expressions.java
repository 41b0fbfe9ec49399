package dev.assay.engine.spark.dialect;

import dev.assay.engine.duckdb.TypedSelect;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Comparison;
import dev.assay.sql.tree.Expression.Conjunction;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Part;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Translates the expressions of a SELECT, and refuses each that it does not know.
 *
 * @param columns translates the parts of a column's name
 */
record Expressions(TypedSelect select, Function<List<String>, String> columns) {
    String translate(Expression node) {
        if (node instanceof Expression.Column column) {
            return columns.apply(column.columnNames());
        } else if (node instanceof Expression.Constant constant) {
            return constant(constant);
        } else if (node instanceof Call call) {
            return new Calls(this).translate(call);
        } else if (node instanceof Expression.Cast cast) {
            return Casts.of(cast, kind(cast.child()), translate(cast.child()))
                    .orElseThrow(() -> refusal(
                            node,
                            (cast.tryCast() ? "TRY_CAST" : "a cast") + " from " + typeNames(cast.operands()) + " to "
                                    + cast.type().id()));
        } else if (node instanceof Comparison comparison) {
            return "(" + String.join(" " + sign(comparison) + " ", alike(node)) + ")";
        } else if (node instanceof Expression.Between) {
            return "(%s BETWEEN %s AND %s)".formatted(alike(node).toArray());
        } else if (node instanceof Conjunction conjunction) {
            String word = conjunction.type() == Conjunction.Type.CONJUNCTION_AND ? " AND " : " OR ";
            return node.operands().stream().map(this::translate).collect(Collectors.joining(word, "(", ")"));
        } else if (node instanceof Expression.Operator operator) {
            return operator(operator);
        } else if (node instanceof Expression.Case choice) {
            return choice.caseChecks().stream()
                    .map(check -> "WHEN " + translate(check.whenExpr()) + " THEN " + translate(check.thenExpr()))
                    .collect(Collectors.joining(" ", "CASE ", " ELSE " + translate(choice.elseExpr()) + " END"));
        } else if (node instanceof Expression.Subquery subquery) {
            return subquery(subquery);
        }
        throw refusal(node, "an expression of the kind " + node.kind());
    }

    /** The template with the translation for its %s; nothing if there is no expression. */
    String clause(String template, @Nullable Expression expression) {
        return expression == null ? "" : template.replace("%s", translate(expression));
    }

    /** One term of an ORDER BY. DuckDB puts NULL last in either direction. */
    String order(Part.Order term) {
        boolean all = term.expression() instanceof Expression.Star star && star.chooser() == null;
        return (all ? "ALL" : translate(term.expression()))
                + (term.descending() ? " DESC" : "")
                + (term.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    }

    Kind kind(Expression operand) {
        return Kind.of(select.typeOf(operand));
    }

    String signature(List<Expression> operands) {
        return operands.stream()
                .map(operand -> kind(operand).letterFor(operand))
                .collect(Collectors.joining());
    }

    /** For a message. */
    String typeNames(List<Expression> operands) {
        return Sql.list(
                operands, each -> select.typeOf(each).isEmpty() ? "a type that is not known" : select.typeOf(each));
    }

    Unportable refusal(Node node, String what) {
        return new Unportable(what, select.parsed().lineOf(node));
    }

    private String sign(Comparison comparison) {
        return switch (comparison.type()) {
            case COMPARE_EQUAL -> "=";
            case COMPARE_NOTEQUAL -> "<>";
            case COMPARE_LESSTHAN -> "<";
            case COMPARE_GREATERTHAN -> ">";
            case COMPARE_LESSTHANOREQUALTO -> "<=";
            case COMPARE_GREATERTHANOREQUALTO -> ">=";
            case COMPARE_DISTINCT_FROM -> "IS DISTINCT FROM";
            case COMPARE_NOT_DISTINCT_FROM -> "IS NOT DISTINCT FROM";
            case INVALID -> throw refusal(comparison, "this comparison");
        };
    }

    private String operator(Expression.Operator node) {
        List<Expression> operands = node.operands();
        return switch (node.type()) {
            case OPERATOR_NOT -> "(NOT " + translate(operands.get(0)) + ")";
            case OPERATOR_IS_NULL -> "(" + translate(operands.get(0)) + " IS NULL)";
            case OPERATOR_IS_NOT_NULL -> "(" + translate(operands.get(0)) + " IS NOT NULL)";
            case OPERATOR_COALESCE -> "coalesce(" + String.join(", ", alike(node)) + ")";
            case COMPARE_IN -> in(" IN ", alike(node));
            case COMPARE_NOT_IN -> in(" NOT IN ", alike(node));
            default -> throw refusal(node, "the operator " + node.type());
        };
    }

    private static String in(String words, List<String> values) {
        return "(" + values.get(0) + words + "(" + String.join(", ", values.subList(1, values.size())) + "))";
    }

    private String subquery(Expression.Subquery node) {
        String query = "(" + new Queries(this).query(node.query()) + ")";
        return switch (node.type()) {
            case SCALAR -> query;
            case EXISTS -> "EXISTS " + query;
            case ANY -> {
                if (node.comparisonType() != Comparison.Type.COMPARE_EQUAL) {
                    throw refusal(node, "ANY or ALL of a subquery");
                }
                yield "(" + translate(node.operands().get(0)) + " IN " + query + ")";
            }
        };
    }

    /** Translates the operands. Each engine has its own idea of which side to cast. */
    private List<String> alike(Expression node) {
        List<String> values = node.operands().stream().map(this::translate).toList();
        if (!signature(node.operands()).matches(Functions.ALIKE)) {
            throw refusal(node, "a comparison or coalesce of " + typeNames(node.operands()));
        }
        return values;
    }

    private String constant(Expression.Constant node) {
        Literal value = node.value();
        return switch (kind(node)) {
            case NULL -> "NULL";
            case TEXT -> Sql.text(value.text().orElse(""));
            case BOOLEAN -> value.text().orElse("false");
            case DOUBLE -> "double('" + value.asDouble() + "')";
            case INTEGER, DECIMAL -> {
                long unscaled = value.unscaled().orElseThrow(() -> refusal(node, "a number of over 18 digits"));
                String number =
                        BigDecimal.valueOf(unscaled, value.type().scale()).toPlainString()
                                + (kind(node) == Kind.DECIMAL ? "BD" : "");
                yield unscaled < 0 ? "(" + number + ")" : number;
            }
            default -> throw refusal(node, "a constant of type " + value.type().id());
        };
    }
}
