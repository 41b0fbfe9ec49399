package dev.assay.sql.incremental;

import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Conjunction;
import dev.assay.sql.tree.Expression.Star;
import dev.assay.sql.tree.Label;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Trees;
import dev.assay.sql.tree.Unknown;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Expressions in a form with no aliases or places, and with each column by its id. Two that are equal in this form give
 * the same value.
 */
final class Plain {
    /** Stands for whatever is more than a function of the columns of one row. */
    static final Expression OPAQUE = column("assay_opaque");

    private static final Set<Class<?>> NOT_FOLLOWED = Set.of(
            Expression.Subquery.class,
            Call.Window.class,
            Star.class,
            Expression.Lambda.class,
            Expression.Positional.class,
            Unknown.class);

    private Plain() {}

    /** @param meaning of a dotted name, in this form */
    static Expression of(Expression expression, Function<List<String>, Expression> meaning) {
        return (Expression) part(expression, meaning);
    }

    static Expression column(String id) {
        return new Expression.Column(Label.NONE, List.of(id));
    }

    static Expression either(Expression first, Expression second) {
        return new Expression.Operator(Label.NONE, Expression.Operator.Type.OPERATOR_COALESCE, List.of(first, second));
    }

    static Expression field(Expression struct, String name) {
        return Call.Function.of("struct_extract", struct, new Expression.Constant(Label.NONE, Literal.of(name)));
    }

    static boolean isOpaque(Expression plain) {
        return plain.walk().anyMatch(OPAQUE::equals);
    }

    /** Those that must all hold for the condition to hold. */
    static Stream<Expression> conjuncts(@Nullable Expression condition) {
        return condition instanceof Conjunction both && both.type() == Conjunction.Type.CONJUNCTION_AND
                ? both.operands().stream().flatMap(Plain::conjuncts)
                : Stream.ofNullable(condition);
    }

    /** Whether rows that agree in the terms agree in this too. */
    static boolean followsFrom(Node part, Collection<? extends Node> terms) {
        return terms.contains(part)
                || (!(part instanceof Expression.Column)
                        && part.children().stream().allMatch(child -> followsFrom(child, terms)));
    }

    /** Whether equal values of the type are the same value: 0.0 equals -0.0, and a month equals 30 days. */
    static boolean isExact(String type) {
        return Stream.of("FLOAT", "DOUBLE", "INTERVAL", "TIME WITH").noneMatch(type::contains);
    }

    private static Node part(Node part, Function<List<String>, Expression> meaning) {
        if (NOT_FOLLOWED.contains(part.getClass())) {
            return OPAQUE;
        }
        return part instanceof Expression.Column column
                ? meaning.apply(column.columnNames())
                : Trees.relabel(Trees.map(part, child -> part(child, meaning)), any -> Label.NONE);
    }
}
