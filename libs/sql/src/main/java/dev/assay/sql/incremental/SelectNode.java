package dev.assay.sql.incremental;

import dev.assay.api.query.TableColumn;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Column;
import dev.assay.sql.tree.Expression.Star;
import dev.assay.sql.tree.Label;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Modifier;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.Trees;
import dev.assay.sql.tree.Unknown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One SELECT, with its expressions in a plain form: no aliases or places, and each column by its id. Two expressions
 * that are equal in that form give the same value.
 */
final class SelectNode {
    private static final Column OPAQUE = new Column(Label.NONE, List.of("assay_opaque"));
    private static final Set<Class<?>> NOT_FOLLOWED = Set.of(
            Expression.Subquery.class,
            Call.Window.class,
            Star.class,
            Expression.Lambda.class,
            Expression.Positional.class,
            Unknown.class);

    final FromClause from;

    private final Dialect dialect;
    private final Query.Select node;
    private final List<Expression> results = new ArrayList<>();
    private final List<Alias> aliases = new ArrayList<>();
    private final Map<String, FromClause.Column> columnsById = new HashMap<>();

    private record Alias(String name, Expression expression) {}

    /** @param width how many columns it gives */
    SelectNode(Dialect dialect, Query.Select node, int width) {
        this.dialect = dialect;
        this.node = node;
        this.from = new FromClause(dialect, node.from());
        node.selectList().forEach(this::addResults);
        if (results.size() != width) {
            throw new Unsafe(node, "COLUMNS(...) or the unnest of a struct hides which column is which; list them");
        }
    }

    /** As it is written, for its place. */
    Expression written(int position) {
        return results.get(position);
    }

    /** Empty if it is more than a function of the columns of one row. */
    Optional<Expression> result(int position) {
        return Optional.of(plain(results.get(position), aliases, false))
                .filter(plain -> plain.walk().noneMatch(OPAQUE::equals));
    }

    List<FromClause.Column> columnsIn(List<Expression> expressions) {
        return expressions.stream()
                .flatMap(expression -> expression.walk(Column.class))
                .map(reference -> Objects.requireNonNull(
                        columnsById.get(reference.columnNames().get(0))))
                .distinct()
                .toList();
    }

    /** Refuses whatever brings together rows that differ in these expressions. A plain GROUP BY cannot. */
    void requireRowsStayApart(List<Expression> keys) {
        Stream.of(node.selectList(), Trees.present(node.qualify()), node.modifiers())
                .<Node>flatMap(List::stream)
                .flatMap(clause -> clause.walkShallow(Call.Window.class))
                .filter(window -> !decide(window.partitions(), keys))
                .findFirst()
                .ifPresent(window -> {
                    throw new Unsafe(
                            window,
                            "the window of " + window.functionName()
                                    + " reaches across partitions, since its PARTITION BY lacks the partition column");
                });
        for (Modifier modifier : node.modifiers()) {
            if (modifier instanceof Modifier.Distinct distinct
                    && !distinct.on().isEmpty()
                    && !decide(byPosition(distinct.on()), keys)) {
                throw new Unsafe(modifier, "DISTINCT ON chooses among rows of different partitions");
            }
        }
        if (node.groupSets().size() > 1) {
            requireInEveryGroupingSet(keys);
        }
    }

    private void requireInEveryGroupingSet(List<Expression> keys) {
        List<Expression> groups = byPosition(node.groups());
        List<Expression> always = IntStream.range(0, groups.size())
                .filter(i -> node.groupSets().stream().allMatch(set -> set.contains(i)))
                .mapToObj(groups::get)
                .toList();
        boolean sometimesNull = groups.stream()
                .filter(group -> !always.contains(group))
                .flatMap(group -> Stream.of(plain(group, aliases, false), plain(group, aliases, true)))
                .anyMatch(group -> keys.stream().flatMap(Node::walk).anyMatch(group::equals));
        if (sometimesNull || !decide(always, keys)) {
            throw new Unsafe(node.groups(), "ROLLUP, CUBE or GROUPING SETS adds up rows of different partitions");
        }
    }

    /** Whether rows that agree in the terms agree in the keys, whichever a name means that is an alias and a column. */
    private boolean decide(List<Expression> terms, List<Expression> keys) {
        return Stream.of(false, true).allMatch(aliasesFirst -> {
            List<Expression> known = terms.stream()
                    .map(term -> plain(term, aliases, aliasesFirst))
                    .toList();
            return keys.stream().allMatch(key -> followsFrom(key, known));
        });
    }

    private static boolean followsFrom(Node part, List<? extends Node> known) {
        return known.contains(part)
                || (!(part instanceof Column) && part.children().stream().allMatch(child -> followsFrom(child, known)));
    }

    private List<Expression> byPosition(List<Expression> terms) {
        return terms.stream()
                .map(term -> term.literal()
                        .filter(literal -> literal.type().id().equals("INTEGER"))
                        .flatMap(Literal::unscaled)
                        .filter(number -> number > 0 && number <= results.size())
                        .map(number -> results.get(number.intValue() - 1))
                        .orElse(term))
                .toList();
    }

    private void addResults(Expression item) {
        if (!(item instanceof Star star)) {
            results.add(item);
            aliases.add(new Alias(item.alias(), item));
            return;
        }
        List<Alias> replaced = star.replaceList().stream()
                .map(entry -> new Alias(entry.name(), entry.value()))
                .toList();
        aliases.addAll(replaced);
        star.renameList().forEach(entry -> aliases.add(new Alias(entry.to(), item)));
        Star bare = new Star(
                star.label(),
                star.relationName(),
                star.excludeList(),
                List.of(),
                star.isColumns(),
                star.chooser(),
                star.qualifiedExcludeList(),
                List.of());
        List<TableColumn> columns = dialect.columns(dialect.select(bare, node.from()))
                .orElseThrow(() -> new Unsafe(item, "the columns of this * cannot be told; list them"));
        for (TableColumn column : columns) {
            results.add(replaced.stream()
                    .filter(alias -> alias.name().equalsIgnoreCase(column.name()))
                    .map(Alias::expression)
                    .findFirst()
                    .orElseGet(() -> starred(star, column.name())));
        }
    }

    private Expression starred(Star star, String name) {
        List<String> parts = star.relationName().isEmpty() ? List.of(name) : List.of(star.relationName(), name);
        // COLUMNS(...) can give a column the name of another.
        return star.alias().isEmpty() && from.resolve(parts).isPresent() ? new Column(star.label(), parts) : star;
    }

    private Expression plain(Expression expression, List<Alias> visible, boolean aliasesFirst) {
        return (Expression) plainPart(expression, visible, aliasesFirst);
    }

    private Node plainPart(Node part, List<Alias> visible, boolean aliasesFirst) {
        if (NOT_FOLLOWED.contains(part.getClass())) {
            return OPAQUE;
        }
        if (part instanceof Column column) {
            return named(column.columnNames(), visible, aliasesFirst);
        }
        if (part instanceof Expression.Constant constant
                && constant.value().type().id().equals("DOUBLE")) {
            // DuckDB would print 1e0 as 1.0, which is a decimal.
            Expression text = new Expression.Constant(
                    Label.NONE, Literal.of(Double.toString(constant.value().asDouble())));
            return new Expression.Cast(Label.NONE, text, constant.value().type(), false);
        }
        return Trees.relabel(Trees.map(part, child -> plainPart(child, visible, aliasesFirst)), any -> Label.NONE);
    }

    private Expression named(List<String> parts, List<Alias> visible, boolean aliasesFirst) {
        List<Alias> matching = visible.stream()
                .filter(alias -> parts.size() == 1 && alias.name().equalsIgnoreCase(parts.get(0)))
                .toList();
        if (!matching.isEmpty() && (aliasesFirst || !from.hasColumn(parts.get(0)))) {
            List<Alias> others =
                    visible.stream().filter(alias -> !matching.contains(alias)).toList();
            return matching.size() == 1 ? plain(matching.get(0).expression(), others, false) : OPAQUE;
        }
        return from.resolve(parts)
                .map(found -> {
                    columnsById.put(found.column().id(), found.column());
                    return new Column(
                            Label.NONE,
                            Stream.concat(Stream.of(found.column().id()), found.fields().stream())
                                    .toList());
                })
                .orElse(OPAQUE);
    }
}
