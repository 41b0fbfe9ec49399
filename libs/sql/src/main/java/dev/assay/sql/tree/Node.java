package dev.assay.sql.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A node of a SELECT. Its children are all the nodes among its components, so no traversal can miss one. */
public sealed interface Node permits Query, TableRef, Expression, Modifier, Part {
    default Label label() {
        return Label.NONE;
    }

    /** Empty if it has none. */
    default String alias() {
        return label().alias();
    }

    /** DuckDB's name for such a node, as in COLUMN_REF. */
    default String kind() {
        return Layout.of(getClass()).kind();
    }

    default List<Node> children() {
        List<Node> children = new ArrayList<>();
        Layout.of(getClass()).values(this).forEach(value -> Trees.collect(value, children));
        return children;
    }

    /** Its children that are expressions. */
    default List<Expression> operands() {
        return children().stream()
                .filter(Expression.class::isInstance)
                .map(Expression.class::cast)
                .toList();
    }

    /** This node and all below it, each before its children. */
    default Stream<Node> walk() {
        return Trees.walk(this, child -> true, new ArrayList<>()).stream();
    }

    /** Those of them that are of one type. */
    default <T> Stream<T> walk(Class<T> type) {
        return walk().filter(type::isInstance).map(type::cast);
    }

    /** The same, but not within subqueries. */
    default <T> Stream<T> walkShallow(Class<T> type) {
        return Trees.walk(this, child -> !(child instanceof Query), new ArrayList<>()).stream()
                .filter(type::isInstance)
                .map(type::cast);
    }
}
