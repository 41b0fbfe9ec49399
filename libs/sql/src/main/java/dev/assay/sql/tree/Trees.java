package dev.assay.sql.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites trees. A rewrite is a function that handles the nodes it cares for, and calls {@link #map} for the rest. */
public final class Trees {
    private Trees() {}

    /** A copy of the node with each child changed, in order. A child's replacement must fit its place. */
    public static <N extends Node> N map(N node, UnaryOperator<Node> change) {
        return rebuild(node, Node.class, change);
    }

    public static <N extends Node> N relabel(N node, UnaryOperator<Label> change) {
        return rebuild(node, Label.class, change);
    }

    public static <N extends Node> N withAlias(N node, String alias) {
        return relabel(node, label -> label.as(alias));
    }

    /** A copy of the tree in which every node is new, and has its label changed. */
    public static <N extends Node> N copy(N tree, UnaryOperator<Label> change) {
        return relabel(map(tree, child -> copy(child, change)), change);
    }

    /** A copy of the tree with one node below its root replaced. */
    public static <N extends Node> N replace(N tree, Node old, Node replacement) {
        return map(tree, child -> same(child, old) ? replacement : replace(child, old, replacement));
    }

    /** Two mentions of a table can be equal in every field. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean same(Node one, Node other) {
        return one == other;
    }

    /** Those of the optional expressions that are there. */
    public static List<Expression> present(@Nullable Expression... expressions) {
        return Stream.of(expressions).filter(Objects::nonNull).toList();
    }

    static List<Node> walk(Node node, Predicate<Node> enter, List<Node> seen) {
        seen.add(node);
        for (Node child : node.children()) {
            if (enter.test(child)) {
                walk(child, enter, seen);
            }
        }
        return seen;
    }

    static void collect(@Nullable Object value, List<Node> nodes) {
        if (value instanceof List<?> items) {
            items.forEach(item -> collect(item, nodes));
        } else if (value instanceof Node node) {
            nodes.add(node);
        }
    }

    @SuppressWarnings("unchecked") // It is made by the constructor of the node's own class.
    private static <N extends Node, T> N rebuild(N node, Class<T> type, UnaryOperator<T> change) {
        Layout layout = Layout.of(node.getClass());
        List<@Nullable Object> values = new ArrayList<>();
        for (Object value : layout.values(node)) {
            values.add(value == null ? null : changed(value, type, change));
        }
        return (N) layout.create(values);
    }

    private static <T> Object changed(Object value, Class<T> type, UnaryOperator<T> change) {
        if (value instanceof List<?> items) {
            List<Object> copy = new ArrayList<>();
            for (Object item : items) {
                copy.add(changed(item, type, change));
            }
            return List.copyOf(copy);
        }
        return type.isInstance(value) ? change.apply(type.cast(value)) : value;
    }
}
