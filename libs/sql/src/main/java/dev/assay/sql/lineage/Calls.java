package dev.assay.sql.lineage;

import static dev.assay.sql.tree.Trees.present;

import dev.assay.api.lineage.Role;
import dev.assay.sql.lineage.Value.Named;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.Part.Order;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows calls of functions, aggregates and windows. Any function not named here is made from all its arguments. */
final class Calls {
    private static final Set<String> SCHEMAS = Set.of("", "main", "pg_catalog", "system");
    private static final String TAKES_A_LAMBDA = "((list|array)_)?(apply|transform|filter|reduce)";
    private static final String CHOOSES_BY_SECOND = "arg_?(max|min)(_null|_nulls_last)?|(max|min)_by";
    /** With WITHIN GROUP, these aggregate what they are ordered by. */
    private static final String ORDERED_SET = "(quantile|percentile)_(cont|disc)|mode";

    private final Analysis analysis;

    Calls(Analysis analysis) {
        this.analysis = analysis;
    }

    static boolean isUnnest(Call call) {
        return call.name().matches("unnest|unlist");
    }

    static Value countOfRows(Scope scope) {
        return Value.CONSTANT.plus(Relation.rowsOf(scope.from.tables(), Role.AGGREGATED));
    }

    Value function(Call call, Scope scope) {
        String name = call.name();
        if (analysis.binder.isAggregate(name)) {
            scope.sawAggregate();
            return scope.withAliasesFirst(
                    Set.of(),
                    () -> aggregate(call, scope)
                            .plus(analysis.expressions.allAs(Role.FILTER, present(call.filter()), scope)));
        }
        List<Expression> children = call.arguments();
        if (name.matches(TAKES_A_LAMBDA)) {
            return overList(call, scope);
        }
        List<Value> arguments = arguments(call, children, scope);
        boolean asWritten = arguments.size() == children.size() && !Stars.hasStar(call);
        if (isUnnest(call)) {
            scope.unnested.addAll(arguments.get(0).as(Role.JOIN));
            return arguments.size() == 1 ? arguments.get(0).element() : Value.computed(arguments);
        }
        if (name.equals("struct_pack") && asWritten) {
            return Value.struct(IntStream.range(0, children.size())
                    .mapToObj(i -> new Named(fieldName(children.get(i)), arguments.get(i)))
                    .toList());
        }
        if (name.matches("(struct|list|array)_extract") && asWritten && children.size() == 2) {
            return Expressions.extracted(arguments.get(0), children.get(1), arguments.get(1));
        }
        if (name.equals("list_value")) {
            return Value.listOf(Value.anyOf(arguments));
        }
        analysis.compare(arguments, name.contains("~~"));
        Value result = Value.computed(arguments);
        return result.origins().isEmpty() ? result : result.withoutLiterals();
    }

    Value window(Call.Window call, Scope scope) {
        scope.sawAggregate();
        Expressions expressions = analysis.expressions;
        List<Expression> framing = new ArrayList<>(call.partitions());
        framing.addAll(Order.expressions(call.orders()));
        framing.addAll(present(call.startExpr(), call.endExpr(), call.offsetExpr()));
        Value value;
        if (call.isAggregate()) {
            value = aggregate(call, scope);
        } else {
            framing.addAll(Order.expressions(call.argumentOrders()));
            value = Value.computed(expressions.all(
                    Stream.concat(call.arguments().stream(), present(call.defaultExpr()).stream())
                            .toList(),
                    scope));
        }
        return value.plus(expressions.allAs(Role.WINDOW, framing, scope))
                .plus(expressions.allAs(Role.FILTER, present(call.filter()), scope));
    }

    private Value aggregate(Call call, Scope scope) {
        String name = call.name();
        List<Value> arguments = new ArrayList<>(arguments(call, call.arguments(), scope));
        List<Value> sorting =
                new ArrayList<>(analysis.expressions.all(Order.expressions(call.argumentOrders()), scope));
        if (name.matches(ORDERED_SET) && arguments.size() <= (name.equals("mode") ? 0 : 1)) {
            arguments.addAll(sorting);
            sorting.clear();
        } else if (name.matches(CHOOSES_BY_SECOND) && arguments.size() > 1) {
            sorting.add(arguments.remove(1));
        }
        Value value = name.matches("list|array_agg")
                ? Value.listOf(Value.anyOf(arguments).through(Role.AGGREGATED))
                : Value.computed(Role.AGGREGATED, arguments);
        if (value.origins().stream().noneMatch(origin -> origin.role().carriesValue())) {
            value = value.plus(countOfRows(scope).origins());
        }
        return value.plus(Value.computed(sorting).as(Role.SORT));
    }

    /** In {@code x.lower()}, the parser takes the first argument for the function's schema. */
    private List<Value> arguments(Call call, List<Expression> children, Scope scope) {
        List<Value> arguments = new ArrayList<>();
        if (isMethod(call)) {
            List<String> parts = Stream.of(call.catalog(), call.schema())
                    .filter(part -> !part.isEmpty())
                    .toList();
            arguments.add(analysis.expressions.column(parts, call, scope));
        }
        arguments.addAll(analysis.expressions.all(children, scope));
        return arguments;
    }

    private static boolean isMethod(Call call) {
        return !SCHEMAS.contains(Identifiers.key(call.schema()))
                || !call.catalog().matches("(?i)|system|memory");
    }

    private Value overList(Call call, Scope scope) {
        List<Expression> children = new ArrayList<>(call.arguments());
        int position = isMethod(call) ? 0 : 1;
        if (children.size() <= position || !(children.get(position) instanceof Expression.Lambda lambda)) {
            return Value.computed(arguments(call, children, scope));
        }
        children.remove(position);
        List<Value> arguments = arguments(call, children, scope);
        Value source = arguments.get(0);
        List<String> names = parameters(lambda);
        String name = call.name();
        Map<String, Value> parameters = new HashMap<>();
        names.forEach(parameter ->
                parameters.put(parameter, name.endsWith("reduce") ? Value.computed(arguments) : Value.CONSTANT));
        if (!name.endsWith("reduce")) {
            parameters.put(names.get(0), source.element());
        }
        Value body = scope.withParameters(parameters, () -> analysis.expressions.of(lambda.body(), scope));
        if (name.endsWith("filter")) {
            return source.through(Role.TRANSFORMED).plus(body.as(Role.CONDITION));
        }
        if (name.endsWith("reduce")) {
            return Value.computed(List.of(Value.computed(arguments), body));
        }
        // The list decides the result's length, even where the lambda takes nothing from it.
        return Value.listOf(body)
                .plus(source.as(Role.CONDITION).stream()
                        .filter(origin -> body.origins().stream()
                                .noneMatch(used -> used.table().equals(origin.table()) && used.overlaps(origin.path())))
                        .collect(Collectors.toSet()));
    }

    private static List<String> parameters(Expression.Lambda lambda) {
        List<Expression> names =
                lambda.lhs() instanceof Call tuple && tuple.name().equals("row")
                        ? tuple.arguments()
                        : List.of(lambda.lhs());
        if (!names.stream().allMatch(name -> name.columnNames().size() == 1)) {
            throw new CannotTell(lambda, "the parameters of a lambda");
        }
        return names.stream().map(name -> name.columnNames().get(0)).toList();
    }

    private static String fieldName(Expression argument) {
        return argument.alias().isEmpty() && argument instanceof Expression.Column column
                ? column.name()
                : argument.alias();
    }
}
