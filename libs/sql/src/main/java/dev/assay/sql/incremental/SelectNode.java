package dev.assay.sql.incremental;

import dev.assay.api.query.TableColumn;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Star;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Modifier;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One SELECT, with its expressions in {@link Plain} form. */
final class SelectNode {
    final FromClause from;

    private final Dialect dialect;
    private final Query.Select node;
    private final List<Expression> results = new ArrayList<>();
    private final List<Alias> aliases = new ArrayList<>();
    private final List<Optional<Expression>> ofOneRow = new ArrayList<>();

    private record Alias(String name, Expression expression) {}

    /** @param columns those that it gives */
    SelectNode(Dialect dialect, Query.Select node, List<TableColumn> columns) {
        this.dialect = dialect;
        this.node = node;
        this.from = new FromClause(dialect, node.from());
        node.selectList().forEach(this::addResults);
        if (results.size() != columns.size()) {
            throw new Unsafe(node, "COLUMNS(...) or the unnest of a struct hides which column is which; list them");
        }
        for (int i = 0; i < results.size(); i++) {
            Optional<String> type = Optional.of(columns.get(i).type());
            ofOneRow.add(Optional.of(plain(results.get(i), aliases, false))
                    .filter(plain -> from.typeOf(plain).equals(type)));
        }
    }

    /** Empty if it is more than a function of the columns of one row. */
    Optional<Expression> result(int position) {
        return ofOneRow.get(position);
    }

    /** The parts of the WHERE. */
    List<Expression> conditions() {
        return Plain.conjuncts(node.where())
                .map(condition -> plain(condition, aliases, false))
                .toList();
    }

    /** Whether each row of the FROM clause gives its own row or none, whatever the other rows are. */
    boolean isRowByRow() {
        return ofOneRow.stream().allMatch(Optional::isPresent)
                && node.groupSets().isEmpty()
                && !node.groupsByAll()
                && node.having() == null
                && node.qualify() == null
                && node.modifiers().isEmpty();
    }

    /** What brings together rows that differ in this result. A plain GROUP BY cannot. */
    Optional<Unsafe> mixing(Expression key) {
        Stream<Unsafe> windows = Stream.of(node.selectList(), Trees.present(node.qualify()), node.modifiers())
                .<Node>flatMap(List::stream)
                .flatMap(clause -> clause.walkShallow(Call.Window.class))
                .filter(window -> !decide(window.partitions(), key))
                .map(window -> new Unsafe(
                        window,
                        "the window of " + window.functionName()
                                + " needs a PARTITION BY column that is in the result, and that all windows share"));
        Stream<Unsafe> choices = node.modifiers().stream()
                .filter(modifier -> modifier instanceof Modifier.Distinct distinct
                        && !distinct.on().isEmpty()
                        && !decide(byPosition(distinct.on()), key))
                .map(modifier -> new Unsafe(modifier, "the result lacks the columns of its DISTINCT ON"));
        return Stream.concat(windows, choices)
                .findFirst()
                .or(() -> node.groupSets().size() > 1 && !isInEveryGroupingSet(key)
                        ? Optional.of(new Unsafe(
                                node.groups(), "ROLLUP, CUBE or GROUPING SETS adds up rows of different groups"))
                        : Optional.empty());
    }

    private boolean isInEveryGroupingSet(Expression key) {
        List<Expression> groups = byPosition(node.groups());
        List<Expression> always = IntStream.range(0, groups.size())
                .filter(i -> node.groupSets().stream().allMatch(set -> set.contains(i)))
                .mapToObj(groups::get)
                .toList();
        boolean sometimesNull = groups.stream()
                .filter(group -> !always.contains(group))
                .flatMap(group -> Stream.of(plain(group, aliases, false), plain(group, aliases, true)))
                .anyMatch(group -> key.walk().anyMatch(group::equals));
        return !sometimesNull && decide(always, key);
    }

    /** Whether rows that agree in the terms agree in the key, whichever a name means that is an alias and a column. */
    private boolean decide(List<Expression> terms, Expression key) {
        return Stream.of(false, true)
                .allMatch(aliasesFirst -> Plain.followsFrom(
                        key,
                        terms.stream()
                                .map(term -> plain(term, aliases, aliasesFirst))
                                .toList()));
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
        return star.alias().isEmpty() && !Plain.isOpaque(from.resolve(parts))
                ? new Expression.Column(star.label(), parts)
                : star;
    }

    private Expression plain(Expression expression, List<Alias> visible, boolean aliasesFirst) {
        return Plain.of(expression, parts -> {
            List<Alias> matching = visible.stream()
                    .filter(alias -> parts.size() == 1 && alias.name().equalsIgnoreCase(parts.get(0)))
                    .toList();
            if (matching.isEmpty() || (!aliasesFirst && from.offers(from.root, parts.get(0)))) {
                return from.resolve(parts);
            }
            List<Alias> others =
                    visible.stream().filter(alias -> !matching.contains(alias)).toList();
            return matching.size() == 1 ? plain(matching.get(0).expression(), others, false) : Plain.OPAQUE;
        });
    }
}
