package dev.assay.sql.lineage;

import static dev.assay.sql.lineage.Nodes.is;
import static dev.assay.sql.lineage.Nodes.list;
import static dev.assay.sql.lineage.Nodes.present;
import static dev.assay.sql.lineage.Nodes.terms;
import static dev.assay.sql.lineage.Nodes.text;
import static dev.assay.sql.lineage.Nodes.texts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.lineage.Role;
import dev.assay.sql.lineage.Value.Named;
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

    static boolean isUnnest(JsonNode expression) {
        return Nodes.function(expression).matches("unnest|unlist");
    }

    static Value countOfRows(Scope scope) {
        return Value.CONSTANT.plus(Relation.rowsOf(scope.from.tables(), Role.AGGREGATED));
    }

    Value function(JsonNode call, Scope scope) {
        String name = Nodes.function(call);
        if (analysis.binder.isAggregate(name)) {
            scope.sawAggregate();
            return scope.withAliasesFirst(
                    Set.of(),
                    () -> aggregate(call, terms(call.path("order_bys"), "orders"), scope)
                            .plus(analysis.expressions.allAs(Role.FILTER, present(call, "filter"), scope)));
        }
        List<JsonNode> children = list(call, "children");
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

    Value window(JsonNode call, Scope scope) {
        scope.sawAggregate();
        Expressions expressions = analysis.expressions;
        List<JsonNode> framing = new ArrayList<>(list(call, "partitions"));
        framing.addAll(terms(call, "orders"));
        framing.addAll(present(call, "start_expr", "end_expr", "offset_expr"));
        Value value;
        if (text(call, "type").equals("WINDOW_AGGREGATE")) {
            value = aggregate(call, terms(call, "arg_orders"), scope);
        } else {
            framing.addAll(terms(call, "arg_orders"));
            value = Value.computed(expressions.all(
                    Stream.concat(list(call, "children").stream(), present(call, "default_expr").stream())
                            .toList(),
                    scope));
        }
        return value.plus(expressions.allAs(Role.WINDOW, framing, scope))
                .plus(expressions.allAs(Role.FILTER, present(call, "filter_expr"), scope));
    }

    private Value aggregate(JsonNode call, List<JsonNode> orders, Scope scope) {
        String name = Nodes.function(call);
        List<Value> arguments = new ArrayList<>(arguments(call, list(call, "children"), scope));
        List<Value> sorting = new ArrayList<>(analysis.expressions.all(orders, scope));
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
    private List<Value> arguments(JsonNode call, List<JsonNode> children, Scope scope) {
        List<Value> arguments = new ArrayList<>();
        if (isMethod(call)) {
            List<String> parts = Stream.of(text(call, "catalog"), text(call, "schema"))
                    .filter(part -> !part.isEmpty())
                    .toList();
            arguments.add(analysis.expressions.column(parts, call, scope));
        }
        arguments.addAll(analysis.expressions.all(children, scope));
        return arguments;
    }

    private static boolean isMethod(JsonNode call) {
        return !SCHEMAS.contains(Nodes.key(text(call, "schema")))
                || !text(call, "catalog").matches("(?i)|system|memory");
    }

    private Value overList(JsonNode call, Scope scope) {
        List<JsonNode> children = new ArrayList<>(list(call, "children"));
        int position = isMethod(call) ? 0 : 1;
        if (children.size() <= position || !is(children.get(position), "LAMBDA")) {
            return Value.computed(arguments(call, children, scope));
        }
        JsonNode lambda = children.remove(position);
        List<Value> arguments = arguments(call, children, scope);
        Value source = arguments.get(0);
        List<String> names = parameters(lambda);
        String name = Nodes.function(call);
        Map<String, Value> parameters = new HashMap<>();
        names.forEach(parameter ->
                parameters.put(parameter, name.endsWith("reduce") ? Value.computed(arguments) : Value.CONSTANT));
        if (!name.endsWith("reduce")) {
            parameters.put(names.get(0), source.element());
        }
        Value body = scope.withParameters(parameters, () -> analysis.expressions.of(lambda.path("expr"), scope));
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

    private static List<String> parameters(JsonNode lambda) {
        JsonNode left = lambda.path("lhs");
        List<JsonNode> names = Nodes.function(left).equals("row") ? list(left, "children") : List.of(left);
        if (!names.stream().allMatch(name -> texts(name, "column_names").size() == 1)) {
            throw new CannotTell(lambda, "the parameters of a lambda");
        }
        return names.stream().map(name -> texts(name, "column_names").get(0)).toList();
    }

    private static String fieldName(JsonNode argument) {
        List<String> parts = texts(argument, "column_names");
        return text(argument, "alias").isEmpty() && !parts.isEmpty()
                ? parts.get(parts.size() - 1)
                : text(argument, "alias");
    }
}
