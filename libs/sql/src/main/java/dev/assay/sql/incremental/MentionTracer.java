package dev.assay.sql.incremental;

import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Star;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.TableRef.Join;
import dev.assay.sql.tree.TableRef.Table;
import dev.assay.sql.tree.Trees;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Follows the changed rows of one mention of a table up to the model's keys. The mentions are taken to change one after
 * another, so the earlier ones stand for their new rows and the later ones for their old. Whatever differs in the end has
 * differed at one of these steps.
 */
final class MentionTracer {
    private final Dialect dialect;
    private final KeyColumns keys;
    private final Table mention;
    private final List<Table> earlier;
    final List<Trail.Lookup> lookups = new ArrayList<>();

    /**
     * Every row that a relation gains or loses agrees with a row of the SQL.
     *
     * @param positions of the relation's columns, one for each of the SQL's
     * @param rowByRow whether they are all among the rows that it gives from the changed rows alone
     */
    record Reach(String sql, List<Integer> positions, boolean rowByRow) {}

    MentionTracer(Dialect dialect, KeyColumns keys, Table mention, List<Table> earlier) {
        this.dialect = dialect;
        this.keys = keys;
        this.mention = mention;
        this.earlier = earlier;
    }

    Reach ofQuery(Query query) {
        KeyColumns.Found found = keys.of(query);
        if (found.positions().isEmpty()) {
            throw found.objection();
        }
        return query instanceof Query.SetOperation both ? ofSide(both, found) : ofSelect((Query.Select) query, found);
    }

    /** The SQL with only these of its columns, counted from 0. */
    static String narrowed(String sql, List<Integer> indexes) {
        return indexes.stream()
                .map(i -> "#" + (i + 1))
                .collect(Collectors.joining(", ", "SELECT ", " FROM (" + sql + ")"));
    }

    private Reach ofSide(Query.SetOperation both, KeyColumns.Found found) {
        Query side = Stream.of(both.left(), both.right())
                .filter(each -> FromClause.holds(each, mention))
                .findFirst()
                .orElseThrow(this::inAnExpression);
        Reach below = ofQuery(side);
        Function<Integer, Integer> index = position ->
                below.positions.indexOf(keys.positionIn(side, both, position).orElseThrow());
        List<Integer> positions = found.positions().stream()
                .filter(position -> index.apply(position) >= 0)
                .toList();
        if (positions.isEmpty()) {
            throw found.objection();
        }
        return new Reach(narrowed(below.sql, positions.stream().map(index).toList()), positions, false);
    }

    private Reach ofSelect(Query.Select query, KeyColumns.Found found) {
        SelectNode select = keys.node(query);
        FromClause from = select.from;
        FromClause.Relation relation = from.holding(mention).orElseThrow(this::inAnExpression);
        Reach below = ofRelation(relation);
        Known known = Known.of(
                below.sql,
                below.positions.stream().map(i -> relation.columns.get(i).id()).toList());
        boolean rowByRow = below.rowByRow;
        Set<Expression> joinedOn = new HashSet<>();
        for (Join join : from.joinsAbove(relation)) {
            boolean onTheLeft = FromClause.holds(join.left(), mention);
            List<JoinCondition.Equality> ownFirst = JoinCondition.of(join, from).equalities().stream()
                    .map(pair -> onTheLeft ? pair : pair.flipped())
                    .toList();
            ownFirst.forEach(pair -> joinedOn.addAll(List.of(pair.left(), pair.right())));
            if (standsAlone(join, onTheLeft)) {
                known = join.type() == Join.Type.INNER ? withPartners(known, known.values(), ownFirst) : known;
            } else {
                known = partnersOnly(known, rowByRow, join, ownFirst, from);
                joinedOn.addAll(known.values().keySet());
                rowByRow = false;
            }
        }
        SortedMap<Integer, Expression> results = new TreeMap<>();
        found.positions()
                .forEach(position ->
                        results.put(position, select.result(position).orElseThrow()));
        results.values().removeIf(constant -> from.columnsIn(constant).isEmpty());
        List<Expression> given = results.values().stream().filter(known::gives).toList();
        // Without the column that the change was joined on, those that are known may match far too many rows.
        if (given.size() < results.size() && given.stream().noneMatch(joinedOn::contains)) {
            known = learning(results.values(), known, rowByRow, from.root, from);
        }
        Known last = known;
        results.values().removeIf(result -> !last.gives(result));
        if (results.isEmpty()) {
            throw found.objection();
        }
        List<Expression> conditions = select.conditions().stream()
                .filter(condition ->
                        last.gives(condition) && from.typeOf(condition).isPresent())
                .toList();
        return new Reach(
                last.select(dialect, List.copyOf(results.values()), conditions),
                List.copyOf(results.keySet()),
                rowByRow && select.isRowByRow());
    }

    private Reach ofRelation(FromClause.Relation relation) {
        if (relation.node instanceof TableRef.Derived derived) {
            return ofQuery(derived.query());
        }
        if (!(relation.node instanceof Table)) {
            throw new Unsafe(mention, "rows cannot be followed through a PIVOT, an UNPIVOT or a table function");
        }
        return new Reach(
                dialect.select(Star.of(""), Version.CHANGED.of(mention)),
                IntStream.range(0, relation.columns.size()).boxed().toList(),
                true);
    }

    /** Whether a row on this side bears only on the joined rows that it is part of. */
    private static boolean standsAlone(Join join, boolean onTheLeft) {
        boolean kept = join.type() == Join.Type.INNER
                || (onTheLeft ? join.type() == Join.Type.LEFT || join.onlyFilters() : join.type() == Join.Type.RIGHT);
        return kept && (onTheLeft || join.pairing() != Join.Pairing.ASOF);
    }

    /** A changed row may also make or unmake the other side's rows without a match, in which its own columns are NULL. */
    private Known partnersOnly(
            Known known, boolean rowByRow, Join join, List<JoinCondition.Equality> ownFirst, FromClause from) {
        if (ownFirst.isEmpty()
                || (join.pairing() == Join.Pairing.ASOF
                        && (join.type() == Join.Type.RIGHT || join.type() == Join.Type.FULL))) {
            throw new Unsafe(join, "this join is not on equal values of one type, so any row can be a partner");
        }
        List<Expression> own =
                ownFirst.stream().map(JoinCondition.Equality::left).toList();
        Known enough = own.stream().anyMatch(known::gives)
                ? known
                : learning(
                        own,
                        known,
                        rowByRow,
                        FromClause.holds(join.left(), mention) ? join.left() : join.right(),
                        from);
        return withPartners(
                enough,
                Map.of(),
                join.type() != Join.Type.FULL
                        ? ownFirst
                        : ownFirst.stream()
                                .flatMap(pair -> Stream.of(pair, pair.flipped())
                                        .map(way -> new JoinCondition.Equality(
                                                pair.left(), Plain.either(way.left(), way.right()))))
                                .toList());
    }

    private static Known withPartners(
            Known known, Map<Expression, Expression> kept, List<JoinCondition.Equality> ownFirst) {
        Map<Expression, Expression> values = new LinkedHashMap<>(kept);
        ownFirst.stream()
                .filter(pair -> known.gives(pair.left()))
                .forEach(pair -> values.putIfAbsent(pair.right(), known.valueOf(pair.left())));
        return known.with(values);
    }

    /** Runs a part of the FROM clause for the rows in question, to learn the columns that these expressions need. */
    private Known learning(
            Collection<Expression> wanted, Known known, boolean rowByRow, TableRef part, FromClause from) {
        List<Expression> columns = wanted.stream()
                .flatMap(each -> from.columnsIn(each).stream())
                .map(FromClause.Column::id)
                .distinct()
                .toList();
        if (rowByRow) {
            return Known.of(rows(columns, part, Version.CHANGED, from), columns);
        }
        List<Expression> terms = List.copyOf(known.values().keySet());
        List<Expression> all =
                Stream.concat(terms.stream(), columns.stream()).distinct().toList();
        String table = "assay_lookup_" + earlier.size() + "_" + lookups.size();
        lookups.add(new Trail.Lookup(
                table,
                known.select(dialect, terms, List.of()),
                "(%s) UNION ALL (%s)"
                        .formatted(rows(all, part, Version.OLD, from), rows(all, part, Version.NEW, from))));
        return Known.of("FROM " + table, all);
    }

    private String rows(List<Expression> results, TableRef part, Version own, FromClause from) {
        return dialect.sql(Query.Select.of(
                results.stream().map(each -> (Expression) from.written(each)).toList(),
                (TableRef) versioned(part, own)));
    }

    private Node versioned(Node node, Version own) {
        if (!(node instanceof Table table)) {
            return Trees.map(node, child -> versioned(child, own));
        }
        if (Trees.same(table, mention)) {
            return own.of(table);
        }
        return earlier.stream().anyMatch(each -> Trees.same(each, table)) ? table : Version.OLD.of(table);
    }

    private Unsafe inAnExpression() {
        return new Unsafe(
                mention,
                mention.stored().orElseThrow()
                        + " is read in a subquery outside FROM, where any row can bear on any other");
    }
}
