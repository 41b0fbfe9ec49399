package dev.assay.sql.incremental;

import dev.assay.api.query.TableColumn;
import dev.assay.api.registry.Model;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.guard.Volatility;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Modifier;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.TableRef.Table;
import dev.assay.sql.tree.Trees;
import dev.assay.sql.tree.Unknown;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Follows a model's partition columns down to the rows of its inputs, and proves on the way that a row bears on its own
 * partition alone. What it cannot follow, it refuses. Filters are left out of the trace: they only take partitions away.
 */
public final class Tracer {
    private final Dialect dialect;

    private Tracer(Dialect dialect) {
        this.dialect = dialect;
    }

    /**
     * @param names of the columns of the result
     * @param positions of the partition columns among them
     * @throws ParsedSelect.Refusal that says why the model must be built whole
     */
    public static PartitionTrace trace(
            Dialect dialect, ParsedSelect select, List<Model.View> views, List<String> names, List<Integer> positions) {
        try {
            Query query = new Inliner(dialect, views).inline(select.query());
            query.walk().forEach(Tracer::requireRepeatable);
            Trail trail = new Tracer(dialect).ofQuery(query, positions);
            Set<TableName> followed = followed(query, trail);
            List<PartitionTrace.Time> times = new ArrayList<>();
            for (TableName table : followed) {
                for (int i = 0; i < positions.size(); i++) {
                    String column = names.get(positions.get(i));
                    roundingIn(table, trail, i)
                            .ifPresent(rounding -> times.add(new PartitionTrace.Time(column, table, rounding)));
                }
            }
            return new PartitionTrace(trail.sql(), followed, times);
        } catch (Unsafe e) {
            int line = e.where.stream()
                    .flatMap(Node::walk)
                    .mapToInt(select::lineOf)
                    .filter(found -> found > 0)
                    .findFirst()
                    .orElse(0);
            throw new ParsedSelect.Refusal(ErrorCode.SQL_INVALID, line, e.getMessage() + ".");
        }
    }

    private static void requireRepeatable(Node node) {
        if (node instanceof Unknown) {
            throw new Unsafe(node, "a " + node.kind() + " cannot be followed");
        }
        Volatility.of(node).ifPresent(name -> {
            throw new Unsafe(
                    node, name + " gives another answer each time, also in partitions whose rows have not changed");
        });
        if (node instanceof Expression.Collate
                || (node instanceof Expression.Cast cast && cast.type().hasCollation())) {
            throw new Unsafe(node, "COLLATE can make values of different partitions equal");
        }
    }

    /** What holds for every mention of the table. */
    private static Optional<Rounding> roundingIn(TableName table, Trail trail, int column) {
        return trail.sources().stream()
                .filter(source -> source.mention().stored().equals(Optional.of(table)))
                .map(source -> source.roundings().get(column))
                .reduce((one, other) -> one.flatMap(first -> other.flatMap(first::and)))
                .orElseThrow();
    }

    /** A table is followed if every mention of it is. */
    private static Set<TableName> followed(Query query, Trail trail) {
        List<Table> traced = trail.sources().stream().map(Trail.Source::mention).toList();
        Set<TableName> needed = tables(trail.sources().stream()
                .filter(source -> !source.partner())
                .map(Trail.Source::mention)
                .toList());
        Set<TableName> followed = tables(traced);
        List<Table> others = query.walk(Table.class)
                .filter(node -> traced.stream().noneMatch(each -> Trees.same(each, node)))
                .toList();
        followed.removeAll(tables(others));
        for (Table other : others) {
            TableName table = other.stored().orElseThrow();
            if (needed.contains(table)) {
                throw new Unsafe(
                        other,
                        table
                                + " is read here a second time, where its rows can bear on other partitions than their own");
            }
        }
        if (followed.isEmpty()) {
            throw new Unsafe(
                    query instanceof Query.Select select ? select.from() : TableRef.Empty.NONE,
                    "the partition column does not come from the rows of a table");
        }
        return followed;
    }

    private static Set<TableName> tables(List<Table> mentions) {
        return mentions.stream()
                .map(mention -> mention.stored().orElseThrow())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private Trail ofQuery(Query query, List<Integer> positions) {
        for (Modifier modifier : query.modifiers()) {
            if (modifier instanceof Modifier.Limit || modifier instanceof Modifier.LimitPercent) {
                throw new Unsafe(
                        modifier, "with LIMIT or OFFSET, a row of one partition can push out a row of another");
            }
        }
        List<TableColumn> columns = columnsOf(query);
        // A recursive query and an unknown one have been refused by now.
        Trail trail = query instanceof Query.SetOperation both
                ? ofSide(both, both.left(), columns, positions).or(ofSide(both, both.right(), columns, positions))
                : ofSelect(new SelectNode(dialect, (Query.Select) query, columns.size()), columns, positions);
        List<String> types = positions.stream().map(i -> columns.get(i).type()).toList();
        if (dialect.columns(trail.sql())
                .filter(found -> found.stream()
                        .limit(types.size())
                        .map(TableColumn::type)
                        .toList()
                        .equals(types))
                .isEmpty()) {
            throw new Unsafe(
                    query instanceof Query.Select select ? select.selectList() : List.of(),
                    "the partition column cannot be followed through this SELECT; CAST it to its type");
        }
        return trail;
    }

    private Trail ofSide(
            Query.SetOperation operation, Query query, List<TableColumn> columns, List<Integer> positions) {
        if (operation.type() != Query.SetOperation.Type.UNION_BY_NAME) {
            return ofQuery(query, positions);
        }
        List<TableColumn> own = columnsOf(query);
        return ofQuery(
                query,
                positions.stream()
                        .map(position -> columns.get(position).name())
                        .map(name -> IntStream.range(0, own.size())
                                .filter(i -> own.get(i).name().equalsIgnoreCase(name))
                                .findFirst()
                                .orElseThrow(() -> new Unsafe(query, "this side of the UNION lacks " + name)))
                        .toList());
    }

    private Trail ofSelect(SelectNode select, List<TableColumn> columns, List<Integer> positions) {
        List<Expression> keys = new ArrayList<>();
        for (int position : positions) {
            keys.add(select.result(position).orElseThrow(() -> notOfOneRow(select, columns, position)));
        }
        List<FromClause.Column> used = select.columnsIn(keys);
        FromClause.Relation relation =
                used.isEmpty() ? select.from.first() : used.get(0).relation();
        if (used.stream().anyMatch(column -> column.relation() != relation)) {
            throw new Unsafe(
                    select.written(positions.get(0)), "the partition columns must all come from one table of the join");
        }
        select.from.requireRowsStandAlone(relation);
        Trail below = ofRelation(relation.node, used);
        for (List<FromClause.Column> equal :
                used.isEmpty() ? List.<List<FromClause.Column>>of() : select.from.partnersOf(used)) {
            try {
                below = below.or(ofRelation(equal.get(0).relation().node, equal).asPartner());
            } catch (Unsafe e) {
                // Then its tables are not followed, and a change to them builds the whole.
            }
        }
        List<String> ids = used.stream().map(FromClause.Column::id).toList();
        String from = " FROM (" + below.sql() + ") below" + (ids.isEmpty() ? "" : "(" + String.join(", ", ids) + ")");
        List<String> list = keys.stream()
                .map(key -> dialect.select(key, TableRef.Empty.NONE).substring("SELECT ".length()))
                .toList();
        for (int i = 0; i < list.size(); i++) {
            // A WHERE takes no aggregate and no unnest, even inside a macro.
            if (dialect.columns("SELECT 1" + from + " WHERE (" + list.get(i) + ") IS NULL")
                    .isEmpty()) {
                throw notOfOneRow(select, columns, positions.get(i));
            }
        }
        select.requireRowsStayApart(keys);
        return below.under(
                selecting(list.stream()) + from,
                keys.stream().map(key -> Rounding.of(key, ids)).toList());
    }

    private Trail ofRelation(TableRef relation, List<FromClause.Column> columns) {
        List<Integer> positions =
                columns.stream().map(FromClause.Column::position).toList();
        String select = selecting(positions.stream().map(position -> "#" + (position + 1)));
        if (relation instanceof TableRef.Derived derived) {
            return ofQuery(derived.query(), positions);
        }
        if (relation instanceof Table mention) {
            TableName table = mention.stored().orElseThrow();
            List<Optional<Rounding>> roundings = positions.stream()
                    .map(position -> Optional.of(new Rounding(position, 0, 0)))
                    .toList();
            return new Trail(
                    select + " FROM " + table.layer().label() + ".\"" + table.name() + '"',
                    List.of(new Trail.Source(mention, false, roundings)));
        }
        if (relation instanceof TableRef.Empty) {
            return new Trail(select + " WHERE false", List.of());
        }
        if (!(relation instanceof TableRef.TableFunction || relation instanceof TableRef.Values)) {
            throw new Unsafe(relation, "the partition column cannot be followed through a PIVOT, UNPIVOT or SUMMARIZE");
        }
        // Its rows never change, unless it reads a table, and that mention is then not followed.
        String rows = dialect.select(Expression.Star.of(""), relation);
        if (dialect.columns(rows).isEmpty()) {
            throw new Unsafe(relation, "the partition column comes from this function, and not from a row of a table");
        }
        return new Trail(select + " FROM (" + rows + ") WHERE false", List.of());
    }

    private List<TableColumn> columnsOf(Query query) {
        return dialect.columns(dialect.sql(query))
                .orElseThrow(() -> new Unsafe(
                        query,
                        "the partition column cannot be followed into a subquery that reads the columns around it"));
    }

    private static String selecting(Stream<String> expressions) {
        return Stream.concat(expressions, Stream.of("1")).collect(Collectors.joining(", ", "SELECT ", ""));
    }

    private static Unsafe notOfOneRow(SelectNode select, List<TableColumn> columns, int position) {
        return new Unsafe(
                select.written(position),
                "the partition comes from " + columns.get(position).name() + ", which must be computed from one row of"
                        + " one table, with no aggregate, window, subquery, unnest or lambda");
    }
}
