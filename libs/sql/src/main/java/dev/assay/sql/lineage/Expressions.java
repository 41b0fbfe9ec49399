package dev.assay.sql.lineage;

import static dev.assay.sql.lineage.Nodes.list;
import static dev.assay.sql.lineage.Nodes.present;
import static dev.assay.sql.lineage.Nodes.text;
import static dev.assay.sql.lineage.Nodes.texts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.lineage.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Follows an expression that gives one value. */
final class Expressions {
    private final Analysis analysis;
    private final Calls calls;

    Expressions(Analysis analysis) {
        this.analysis = analysis;
        this.calls = new Calls(analysis);
    }

    Value of(JsonNode expression, Scope scope) {
        return switch (text(expression, "class")) {
            case "CONSTANT" ->
                Nodes.constant(expression)
                        .filter(JsonNode::isValueNode)
                        .map(value -> Value.literal(value.asText(), analysis.lineOf(expression)))
                        .orElse(Value.CONSTANT);
            case "COLUMN_REF" -> column(texts(expression, "column_names"), expression, scope);
            case "POSITIONAL_REFERENCE" ->
                analysis.named(positional(expression, scope).value());
            case "STAR" ->
                scope.resolve(List.of(Stars.EACH)).orElseThrow(() -> new CannotTell(expression, "a * in this place"));
            case "CAST", "COLLATE" -> Value.computed(all(present(expression, "child"), scope));
            case "CONJUNCTION" -> Value.computed(all(list(expression, "children"), scope));
            case "COMPARISON" -> compared(all(present(expression, "left", "right"), scope));
            case "BETWEEN" -> compared(all(present(expression, "input", "lower", "upper"), scope));
            // Outside a function that takes a lambda, -> extracts from JSON.
            case "LAMBDA" -> Value.computed(all(present(expression, "lhs", "expr"), scope));
            case "OPERATOR" -> operator(expression, scope);
            case "CASE" -> caseOf(expression, scope);
            case "SUBQUERY" -> subquery(expression, scope);
            case "FUNCTION" -> calls.function(expression, scope);
            case "WINDOW" -> calls.window(expression, scope);
            default -> throw new CannotTell(expression, "a " + Nodes.words(text(expression, "class")));
        };
    }

    /** An unpacked COLUMNS(...) among them gives several. */
    List<Value> all(List<JsonNode> expressions, Scope scope) {
        return expressions.stream()
                .flatMap(expression -> text(expression, "type").equals("OPERATOR_UNPACK")
                        ? analysis.stars.valuesOf(expression.at("/children/0"), scope).stream()
                        : Stream.of(of(expression, scope)))
                .toList();
    }

    Set<Origin> allAs(Role role, List<JsonNode> expressions, Scope scope) {
        return Value.computed(all(expressions, scope)).as(role);
    }

    Value column(List<String> parts, JsonNode where, Scope scope) {
        return analysis.named(scope.resolve(parts)
                .orElseThrow(() -> new CannotTell(where, "the name " + String.join(".", parts))));
    }

    static From.Entry positional(JsonNode reference, Scope scope) {
        int index = reference.path("index").asInt();
        if (index < 1 || index > scope.from.entries().size()) {
            throw new CannotTell(reference, "#" + index);
        }
        return scope.from.entries().get(index - 1);
    }

    /** {@code s.x}, {@code s['x']} or {@code l[i]}. */
    static Value extracted(Value whole, JsonNode keyExpression, Value key) {
        if (whole.item() != null) {
            return whole.element().plus(key.as(Role.CONDITION));
        }
        return Nodes.string(keyExpression)
                .flatMap(whole::knownField)
                .orElseGet(() -> Value.computed(List.of(whole, key.withoutLiterals())));
    }

    private Value compared(List<Value> operands) {
        analysis.compare(operands, false);
        return Value.computed(operands).withoutLiterals();
    }

    private Value operator(JsonNode operator, Scope scope) {
        List<JsonNode> children = list(operator, "children");
        List<Value> operands = all(children, scope);
        return switch (text(operator, "type")) {
            case "STRUCT_EXTRACT", "ARRAY_EXTRACT" -> extracted(operands.get(0), children.get(1), operands.get(1));
            case "OPERATOR_COALESCE" -> {
                analysis.compare(operands, false);
                yield Value.anyOf(operands).through(Role.TRANSFORMED);
            }
            case "GROUPING_FUNCTION" -> {
                scope.sawAggregate();
                yield Value.CONSTANT.plus(Value.computed(operands).as(Role.GROUP));
            }
            case "COMPARE_IN", "COMPARE_NOT_IN" -> compared(operands);
            default -> Value.computed(operands);
        };
    }

    private Value caseOf(JsonNode expression, Scope scope) {
        List<Value> branches = new ArrayList<>();
        Set<Origin> conditions = new HashSet<>();
        for (JsonNode check : list(expression, "case_checks")) {
            conditions.addAll(of(check.path("when_expr"), scope).as(Role.CONDITION));
            branches.add(of(check.path("then_expr"), scope));
        }
        branches.add(of(expression.path("else_expr"), scope));
        return Value.anyOf(branches).through(Role.TRANSFORMED).plus(conditions);
    }

    /** What decides a subquery's rows bears on this value alone. */
    private Value subquery(JsonNode expression, Scope scope) {
        Relation result = analysis.queries.of(expression.at("/subquery/node"), scope);
        Value value = switch (text(expression, "subquery_type")) {
            case "SCALAR" -> Value.anyOf(result.values());
            case "EXISTS", "NOT_EXISTS" ->
                Value.CONSTANT.plus(
                        result.rows().isEmpty() ? Relation.rowsOf(result.tables(), Role.CONDITION) : Set.of());
            case "ANY" -> compared(List.of(of(expression.path("child"), scope), Value.computed(result.values())));
            default -> throw new CannotTell(expression, "this kind of subquery");
        };
        return value.plus(result.rows());
    }
}
