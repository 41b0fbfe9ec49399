package dev.assay.engine.duckdb;

import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.Label;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.Trees;
import dev.assay.sql.tree.Unknown;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/**
 * A user's SELECT as DuckDB understands it, for an engine that must do the same: its parse tree, with the type of every
 * operand. DuckDB's plan has the types but not the tree's shape, so each operand is packed in a struct whose one field has a
 * name of its own, and that name is looked for in the plan.
 */
public final class TypedSelect {
    private static final String PROBE = "assay_probe";
    private static final Set<Class<?>> NEVER_PACKED = Set.of(
            Expression.Constant.class,
            Expression.Cast.class,
            Expression.Star.class,
            Expression.Lambda.class,
            Unknown.class);

    private final ParsedSelect parsed;
    private final IdentityHashMap<Expression, String> types;
    /** Asked late, since no table holds some results. */
    private final Supplier<Schema> result;

    private final List<Integer> stored;
    private final int width;

    private TypedSelect(ParsedSelect parsed, IdentityHashMap<Expression, String> types, UserSql bound) {
        this.parsed = parsed;
        this.types = types;
        this.result = bound::tableSchema;
        this.stored = bound.stored();
        this.width = bound.columns().size();
    }

    /** The SQL passes the same checks as if it were to run here. No row is read. */
    public static TypedSelect of(EngineSettings settings, String sql, Scope scope) {
        try (UserSql bound = UserSql.bind(settings, new Cancellation(), sql, scope.withoutRows())) {
            Session session = bound.session();
            ParsedSelect parsed = UserSql.parse(session, sql, scope.home());
            // A group's expression must be packed like its twin in the SELECT list, which may name its columns
            // otherwise.
            IdentityHashMap<Expression, String> types = new Probes(true)
                    .types(session, parsed.query())
                    .or(() -> new Probes(false).types(session, parsed.query()))
                    .orElseGet(IdentityHashMap::new);
            return new TypedSelect(parsed, types, bound);
        }
    }

    /** Of an operand in the {@link #parsed} query, such as DECIMAL or VARCHAR; empty if it is not known. */
    public String typeOf(Expression operand) {
        return operand instanceof Expression.Cast cast
                ? cast.type().id()
                : operand.literal().map(literal -> literal.type().id()).orElse(types.getOrDefault(operand, ""));
    }

    public ParsedSelect parsed() {
        return parsed;
    }

    public Schema result() {
        return result.get();
    }

    /** How many columns the query gives. */
    public int width() {
        return width;
    }

    /** Which of them a column of the {@link #result} is. */
    public int placeOf(int column) {
        return stored.get(column);
    }

    private static final class Probes {
        private final boolean qualified;
        private final Map<Twins, String> names = new HashMap<>();
        private final IdentityHashMap<Expression, String> operands = new IdentityHashMap<>();
        private int selects;

        /** Equal for two mentions of one expression in one SELECT. */
        private record Twins(int select, Node shape) {}

        /** @param qualified whether t.a and a count as two operands */
        Probes(boolean qualified) {
            this.qualified = qualified;
        }

        /** Empty if DuckDB cannot plan the packed query. */
        Optional<IdentityHashMap<Expression, String>> types(Session session, Query query) {
            return PlanTypes.ofFields(session, ParseTrees.exactSqlOf(session, packBelow(query, 0)), PROBE)
                    .map(found -> {
                        IdentityHashMap<Expression, String> types = new IdentityHashMap<>();
                        operands.forEach((operand, name) -> types.put(operand, found.getOrDefault(name, "")));
                        return types;
                    });
        }

        private <N extends Node> N packBelow(N node, int outer) {
            int select = node instanceof Query.Select ? ++selects : outer;
            Set<Node> typed = Collections.newSetFromMap(new IdentityHashMap<>());
            typed.addAll(typedOperands(node));
            return Trees.map(
                    node, child -> typed.contains(child) ? pack((Expression) child, select) : packBelow(child, select));
        }

        private static List<Expression> typedOperands(Node node) {
            if (node instanceof Call call) {
                Expression fallback = call instanceof Call.Window window ? window.defaultExpr() : null;
                return Stream.concat(call.arguments().stream(), Stream.ofNullable(fallback))
                        .toList();
            }
            boolean typed = node instanceof Expression.Operator
                    || node instanceof Expression.Cast
                    || node instanceof Expression.Comparison
                    || node instanceof Expression.Between;
            return typed ? node.operands() : List.of();
        }

        private Expression pack(Expression operand, int select) {
            Expression copy = packBelow(operand, select);
            if (NEVER_PACKED.contains(operand.getClass()) || !operand.alias().isEmpty()) {
                return copy;
            }
            String name = names.computeIfAbsent(new Twins(select, shape(operand)), any -> PROBE + names.size());
            operands.put(operand, name);
            return Call.Function.of(
                    "struct_extract",
                    Call.Function.of("struct_pack", Trees.withAlias(copy, name)),
                    new Expression.Constant(Label.NONE, Literal.of(name)));
        }

        private Node shape(Node node) {
            if (node instanceof Expression.Column column) {
                List<String> parts = qualified ? column.columnNames() : List.of(column.name());
                return new Expression.Column(
                        Label.NONE, parts.stream().map(Identifiers::key).toList());
            }
            return Trees.relabel(Trees.map(node, this::shape), label -> Label.NONE.as(label.alias()));
        }
    }
}
