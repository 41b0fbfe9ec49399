package dev.assay.sql.incremental;

import dev.assay.api.query.TableColumn;
import dev.assay.api.registry.Model;
import dev.assay.core.TableName;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.guard.Volatility;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef.Table;
import dev.assay.sql.tree.Unknown;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Proves how each input's changes reach a model's rows. What it cannot prove, it leaves to a whole build. */
public final class Tracer {
    /** Each has a trail of its own, to be proved and run. */
    private static final int MOST_MENTIONS = 100;

    private final Dialect dialect;
    private final ParsedSelect select;
    private final List<TableColumn> result;
    private final KeyColumns keys;

    /** @param result the columns that the SQL gives */
    public Tracer(Dialect dialect, ParsedSelect select, List<TableColumn> result) {
        this.dialect = dialect;
        this.select = select;
        this.result = result;
        this.keys = new KeyColumns(dialect);
    }

    /** @param tables all that it reads, also through the views */
    public Derivation trace(List<Model.View> views, Collection<TableName> tables) {
        Derivation found = new Derivation(new TreeMap<>(), new TreeMap<>());
        tables.forEach(table -> found.followed().put(table, new ArrayList<>()));
        try {
            Query query = new Inliner(dialect, views).inline(select.query());
            query.walk().forEach(Tracer::requireRepeatable);
            List<Table> mentions = query.walk(Table.class).toList();
            if (mentions.size() > MOST_MENTIONS) {
                throw new Unsafe(query, "it reads its tables more than " + MOST_MENTIONS + " times");
            }
            for (int i = 0; i < mentions.size(); i++) {
                TableName table = mentions.get(i).stored().orElseThrow();
                try {
                    List<Trail> trails = found.followed().get(table);
                    if (trails != null) {
                        trails.add(trail(
                                query, new MentionTracer(dialect, keys, mentions.get(i), mentions.subList(0, i))));
                    }
                } catch (Unsafe e) {
                    giveUp(table, e, found);
                }
            }
        } catch (Unsafe e) {
            tables.forEach(table -> giveUp(table, e, found));
        }
        return found;
    }

    private Trail trail(Query query, MentionTracer tracer) {
        MentionTracer.Reach reach = tracer.ofQuery(query);
        List<TableColumn> inlined = keys.columnsOf(query);
        // By name, since a view that is written out may bring a second _row. A table keeps the first.
        List<Integer> indexes = IntStream.range(0, reach.positions().size())
                .filter(i -> {
                    int position = reach.positions().get(i);
                    return inlined.indexOf(inlined.get(position)) == position && result.contains(inlined.get(position));
                })
                .boxed()
                .toList();
        Trail trail = new Trail(
                List.copyOf(tracer.lookups),
                MentionTracer.narrowed(reach.sql(), indexes),
                indexes.stream()
                        .map(i -> inlined.get(reach.positions().get(i)).name())
                        .toList());
        String lookups = trail.lookups().stream()
                .map(lookup -> "%s AS (%s), ".formatted(lookup.table(), lookup.candidates()))
                .collect(Collectors.joining());
        if (dialect.columns("WITH " + lookups + "assay_trail AS (" + trail.sql() + ") FROM assay_trail")
                .isEmpty()) {
            throw new Unsafe(query, "its rows cannot be followed; give each subquery a name with AS");
        }
        return trail;
    }

    private void giveUp(TableName table, Unsafe why, Derivation found) {
        int line = why.where.stream()
                .flatMap(Node::walk)
                .mapToInt(select::lineOf)
                .filter(number -> number > 0)
                .findFirst()
                .orElse(0);
        found.followed().remove(table);
        found.others().putIfAbsent(table, new Derivation.Obstacle(line, String.valueOf(why.getMessage())));
    }

    private static void requireRepeatable(Node node) {
        if (node instanceof Unknown) {
            throw new Unsafe(node, "a " + node.kind() + " cannot be followed");
        }
        Volatility.of(node).ifPresent(name -> {
            throw new Unsafe(node, name + " gives another answer each time, also for rows that have not changed");
        });
        if (node instanceof Expression.Collate
                || (node instanceof Expression.Cast cast && cast.type().hasCollation())) {
            throw new Unsafe(node, "COLLATE can make different keys equal");
        }
    }
}
