package dev.assay.sql.incremental;

import dev.assay.api.query.TableColumn;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Modifier;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.TableRef.Join;
import dev.assay.sql.tree.TableRef.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a query's keys: the columns on which a filter can be pushed down to the rows of its tables. Rows that differ in a
 * key never bear on each other, and no tie decides which value a row has there.
 */
final class KeyColumns {
    /** Among rows that are equally good, these may take another in each run. */
    private static final Pattern CHOOSING = Pattern.compile(
            "row_number|ntile|lag|lead|fill|(first|last|nth|any)_value|first|last|arbitrary|mode|arg_?(min|max).*|(min|max)_by"
                    + "|list|array_agg|string_agg|listagg|group_concat|json_group_.*|approx_.*|reservoir_.*");

    private final Dialect dialect;
    private final IdentityHashMap<Query, SelectNode> selects = new IdentityHashMap<>();
    private final IdentityHashMap<Query, Found> found = new IdentityHashMap<>();

    /** @param objection the first that cost a column its place */
    record Found(NavigableSet<Integer> positions, Unsafe objection) {}

    KeyColumns(Dialect dialect) {
        this.dialect = dialect;
    }

    Found of(Query query) {
        Found known = found.get(query);
        if (known == null) {
            try {
                known = find(query);
            } catch (Unsafe e) {
                known = new Found(new TreeSet<>(), e);
            }
            found.put(query, known);
        }
        return known;
    }

    SelectNode node(Query.Select select) {
        return selects.computeIfAbsent(select, any -> new SelectNode(dialect, select, columnsOf(select)));
    }

    List<TableColumn> columnsOf(Query query) {
        return dialect.columns(dialect.sql(query))
                .orElseThrow(() -> new Unsafe(query, "a subquery that reads the columns around it cannot be followed"));
    }

    /** Where one side has a column of the whole, if it has it with that type. */
    Optional<Integer> positionIn(Query side, Query.SetOperation both, int position) {
        TableColumn column = columnsOf(both).get(position);
        List<TableColumn> own = columnsOf(side);
        return IntStream.range(0, own.size())
                .filter(i -> both.type() == Query.SetOperation.Type.UNION_BY_NAME
                        ? own.get(i).name().equalsIgnoreCase(column.name())
                        : i == position)
                .boxed()
                .findFirst()
                .filter(i -> own.get(i).type().equals(column.type()));
    }

    private Found find(Query query) {
        for (Modifier modifier : query.modifiers()) {
            if (isLimit(modifier)) {
                throw new Unsafe(modifier, "with LIMIT or OFFSET, any row can push out another");
            }
        }
        // A recursive query and an unknown one have been refused by now.
        return query instanceof Query.SetOperation both ? ofSides(both) : ofSelect((Query.Select) query);
    }

    private Found ofSides(Query.SetOperation both) {
        List<Query> sides = List.of(both.left(), both.right());
        List<TableColumn> columns = columnsOf(both);
        return new Found(
                IntStream.range(0, columns.size())
                        .filter(position -> Plain.isExact(columns.get(position).type()))
                        .filter(position -> sides.stream()
                                .allMatch(side -> positionIn(side, both, position)
                                        .filter(of(side).positions::contains)
                                        .isPresent()))
                        .boxed()
                        .collect(Collectors.toCollection(TreeSet::new)),
                sides.stream()
                        .map(this::of)
                        .filter(side -> side.positions.isEmpty())
                        .map(Found::objection)
                        .findFirst()
                        .orElse(new Unsafe(
                                both.right(), "the sides of its " + both.type() + " share no key of one type")));
    }

    private Found ofSelect(Query.Select query) {
        SelectNode select = node(query);
        List<Unsafe> objections = new ArrayList<>();
        Set<FromClause.Column> below = keysIn(select.from.root, select, objections);
        List<TableColumn> columns = columnsOf(query);
        NavigableSet<Integer> positions = new TreeSet<>();
        for (int position = 0; position < columns.size(); position++) {
            Expression key = select.result(position).orElse(null);
            if (key != null
                    && below.containsAll(select.from.columnsIn(key))
                    && (select.isRowByRow()
                            || Plain.isExact(columns.get(position).type()))) {
                Optional<Unsafe> mixing = select.mixing(key);
                if (mixing.isPresent()) {
                    objections.add(0, mixing.get());
                } else {
                    positions.add(position);
                }
            }
        }
        objections.add(
                new Unsafe(
                        query.selectList(),
                        "no column of the result is computed from single rows, as the keys of a GROUP BY are; select its keys"));
        return new Found(positions, objections.get(0));
    }

    private Set<FromClause.Column> keysIn(TableRef node, SelectNode select, List<Unsafe> objections) {
        FromClause from = select.from;
        if (!(node instanceof Join join)) {
            return keysOf(from.visibleIn(node).get(0), objections);
        }
        if (join.pairing() == Join.Pairing.POSITIONAL) {
            throw new Unsafe(join, "in a POSITIONAL join, one row can change what any other is paired with");
        }
        Set<FromClause.Column> left = keysIn(join.left(), select, objections);
        Set<FromClause.Column> right = keysIn(join.right(), select, objections);
        Set<FromClause.Column> keys = new HashSet<>(left);
        keys.addAll(right);
        JoinCondition condition = JoinCondition.of(join, from);
        List<Expression> terms = new ArrayList<>(condition.terms());
        select.conditions().stream()
                .filter(term -> Stream.of(join.left(), join.right())
                        .allMatch(side -> from.columnsIn(term).stream().anyMatch(column -> from.isIn(side, column))))
                .forEach(terms::add);
        // Where a tie decides whom a row is paired with, two runs could count it under two of the partner's keys.
        Predicate<TableRef> wavers = side -> mayChoose(side)
                && terms.stream()
                        .anyMatch(term -> Plain.isOpaque(term)
                                || from.columnsIn(term).stream()
                                        .anyMatch(column -> !keys.contains(column) && from.isIn(side, column)));
        Set<FromClause.Column> lost = new HashSet<>();
        if (wavers.test(join.left()) || join.pairing() == Join.Pairing.ASOF) {
            lost.addAll(right);
        }
        if (wavers.test(join.right()) && join.type() != Join.Type.LEFT && !join.onlyFilters()) {
            lost.addAll(left);
        }
        condition.equalities().stream()
                .filter(pair -> pair.left() instanceof Expression.Column && pair.right() instanceof Expression.Column)
                .map(pair -> from.columnsIn(Plain.either(pair.left(), pair.right())))
                .filter(keys::containsAll)
                .forEach(pair -> pair.forEach(lost::remove));
        if (keys.removeAll(lost)) {
            objections.add(new Unsafe(join, "in this join a tie can decide which rows are paired"));
        }
        return keys;
    }

    private Set<FromClause.Column> keysOf(FromClause.Relation relation, List<Unsafe> objections) {
        Set<FromClause.Column> keys = new HashSet<>();
        if (relation.lateral) {
            objections.add(new Unsafe(relation.node, "its keys come from unnest or another lateral join"));
        } else if (relation.node instanceof TableRef.Derived derived) {
            Found below = of(derived.query());
            below.positions.forEach(position -> keys.add(relation.columns.get(position)));
            if (keys.size() < relation.columns.size()) {
                objections.add(
                        below.positions.isEmpty()
                                ? below.objection
                                : new Unsafe(
                                        derived.query(),
                                        "the result has none of the columns by which this subquery groups or partitions its rows"));
            }
        } else if (relation.node instanceof Table
                || relation.node.walk(Table.class).findAny().isEmpty()) {
            keys.addAll(relation.columns);
        } else {
            objections.add(new Unsafe(
                    relation.node, "rows cannot be followed through a PIVOT, an UNPIVOT or a table function"));
        }
        return keys;
    }

    private static boolean mayChoose(TableRef side) {
        return side.walk()
                .anyMatch(node -> isLimit(node)
                        || (node instanceof Modifier.Distinct distinct
                                && !distinct.on().isEmpty())
                        || (node instanceof Join join && join.pairing() == Join.Pairing.ASOF)
                        || (node instanceof Call call
                                && CHOOSING.matcher(call.name()).matches()));
    }

    private static boolean isLimit(Node node) {
        return node instanceof Modifier.Limit || node instanceof Modifier.LimitPercent;
    }
}
