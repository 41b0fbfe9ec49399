package dev.assay.sql.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Operator;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Part;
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

    Value of(Expression expression, Scope scope) {
        if (expression instanceof Expression.Constant constant) {
            return constant.value()
                    .text()
                    .map(text -> Value.literal(text, analysis.lineOf(constant)))
                    .orElse(Value.CONSTANT);
        } else if (expression instanceof Expression.Column column) {
            return column(column.columnNames(), column, scope);
        } else if (expression instanceof Expression.Positional reference) {
            return analysis.named(positional(reference, scope).value());
        } else if (expression instanceof Expression.Star) {
            return scope.resolve(List.of(Stars.EACH))
                    .orElseThrow(() -> new CannotTell(expression, "a * in this place"));
        } else if (expression instanceof Expression.Comparison || expression instanceof Expression.Between) {
            return compared(all(expression.operands(), scope));
        } else if (expression instanceof Expression.Cast
                || expression instanceof Expression.Collate
                || expression instanceof Expression.Conjunction
                || expression instanceof Expression.Lambda) {
            return Value.computed(all(expression.operands(), scope));
        } else if (expression instanceof Operator operator) {
            return operator(operator, scope);
        } else if (expression instanceof Expression.Case choice) {
            return caseOf(choice, scope);
        } else if (expression instanceof Expression.Subquery subquery) {
            return subquery(subquery, scope);
        } else if (expression instanceof Call call) {
            return call instanceof Call.Window window ? calls.window(window, scope) : calls.function(call, scope);
        }
        throw new CannotTell(expression);
    }

    /** An unpacked COLUMNS(...) among them gives several. */
    List<Value> all(List<Expression> expressions, Scope scope) {
        return expressions.stream()
                .flatMap(expression -> Stars.isUnpacked(expression)
                        ? analysis.stars.valuesOf(expression.operands().get(0), scope).stream()
                        : Stream.of(of(expression, scope)))
                .toList();
    }

    Set<Origin> allAs(Role role, List<Expression> expressions, Scope scope) {
        return Value.computed(all(expressions, scope)).as(role);
    }

    Value column(List<String> parts, Node where, Scope scope) {
        return analysis.named(scope.resolve(parts)
                .orElseThrow(() -> new CannotTell(where, "the name " + String.join(".", parts))));
    }

    static From.Entry positional(Expression.Positional reference, Scope scope) {
        int index = reference.index();
        if (index < 1 || index > scope.from.entries().size()) {
            throw new CannotTell(reference, "#" + index);
        }
        return scope.from.entries().get(index - 1);
    }

    /** {@code s.x}, {@code s['x']} or {@code l[i]}. */
    static Value extracted(Value whole, Expression keyExpression, Value key) {
        if (whole.item() != null) {
            return whole.element().plus(key.as(Role.CONDITION));
        }
        return keyExpression
                .literal()
                .flatMap(Literal::string)
                .flatMap(whole::knownField)
                .orElseGet(() -> Value.computed(List.of(whole, key.withoutLiterals())));
    }

    private Value compared(List<Value> operands) {
        analysis.compare(operands, false);
        return Value.computed(operands).withoutLiterals();
    }

    private Value operator(Operator operator, Scope scope) {
        List<Value> operands = all(operator.operands(), scope);
        return switch (operator.type()) {
            case STRUCT_EXTRACT, ARRAY_EXTRACT ->
                extracted(operands.get(0), operator.operands().get(1), operands.get(1));
            case OPERATOR_COALESCE -> {
                analysis.compare(operands, false);
                yield Value.anyOf(operands).through(Role.TRANSFORMED);
            }
            case GROUPING_FUNCTION -> {
                scope.sawAggregate();
                yield Value.CONSTANT.plus(Value.computed(operands).as(Role.GROUP));
            }
            case COMPARE_IN, COMPARE_NOT_IN -> compared(operands);
            default -> Value.computed(operands);
        };
    }

    private Value caseOf(Expression.Case expression, Scope scope) {
        List<Value> branches = new ArrayList<>();
        Set<Origin> conditions = new HashSet<>();
        for (Part.When check : expression.caseChecks()) {
            conditions.addAll(of(check.whenExpr(), scope).as(Role.CONDITION));
            branches.add(of(check.thenExpr(), scope));
        }
        branches.add(of(expression.elseExpr(), scope));
        return Value.anyOf(branches).through(Role.TRANSFORMED).plus(conditions);
    }

    /** What decides a subquery's rows bears on this value alone. */
    private Value subquery(Expression.Subquery expression, Scope scope) {
        Relation result = analysis.queries.of(expression.query(), scope);
        Value value = switch (expression.type()) {
            case SCALAR -> Value.anyOf(result.values());
            case EXISTS ->
                Value.CONSTANT.plus(
                        result.rows().isEmpty() ? Relation.rowsOf(result.tables(), Role.CONDITION) : Set.of());
            case ANY -> compared(List.of(of(expression.operands().get(0), scope), Value.computed(result.values())));
        };
        return value.plus(result.rows());
    }
}
