package dev.assay.dbt.translate;

import dev.assay.sql.text.Edits;
import dev.assay.sql.text.Token;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names Assay's tables in place of the warehouse's, so that the SQL sees the columns and types that it saw there. */
public final class References {
    private final String sql;
    private final Query query;
    private final UnaryOperator<String> quoted;
    private final IdentityHashMap<TableRef.Table, Relation> relations = new IdentityHashMap<>();

    /** @param quoted gives a name as SQL must have it */
    public References(
            String sql, Query query, Function<TableRef.Table, Relation> resolve, UnaryOperator<String> quoted) {
        this.sql = sql;
        this.query = query;
        this.quoted = quoted;
        query.walk(TableRef.Table.class)
                .filter(table -> table.cte() == null)
                .forEach(table -> relations.put(table, resolve.apply(table)));
    }

    public List<Relation> read() {
        return query.walk(TableRef.Table.class)
                .map(relations::get)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** @param need the least for which a column is given back as it was */
    public String rewritten(Relation.Need need) {
        Edits edits = new Edits(sql);
        IdentityHashMap<Expression.Star, List<String>> excluding = new IdentityHashMap<>();
        IdentityHashMap<TableRef.Table, Query.Select> owners = new IdentityHashMap<>();
        query.walk(Query.Select.class)
                .forEach(select ->
                        select.from().walkShallow(TableRef.Table.class).forEach(table -> owners.put(table, select)));
        relations.forEach((table, relation) -> {
            Query.Select select = owners.get(table);
            List<Expression.Star> stars = select == null ? List.of() : starsOver(table, select);
            boolean whole = select == null || isReadWhole(table, select);
            List<Relation.Altered> restored = relation.altered().stream()
                    .filter(column -> column.need().compareTo(need) <= 0)
                    .filter(column -> whole || !stars.isEmpty() || mentions(edits, column.name()))
                    .toList();
            boolean wrapped = !restored.isEmpty()
                    || (relation.isDataset() && (whole || !stars.stream().allMatch(star -> isPlain(star, edits))));
            if (relation.isDataset() && !wrapped) {
                stars.forEach(star -> excluding.put(star, relation.added()));
            }
            int first = edits.indexOf(table).orElseThrow();
            boolean named = table.alias().isEmpty()
                    && (wrapped
                            || (!Identifiers.same(table.name(), relation.table().name()) && isQualifier(table.name())));
            edits.replace(
                    first,
                    lastOfName(edits, first),
                    (wrapped ? asItWas(relation, restored) : relation.table().toString())
                            + (named ? " as " + quoted.apply(table.name()) : ""));
        });
        excluding.forEach((star, added) -> edits.insertAfter(
                lastOfName(edits, edits.indexOf(star).orElseThrow()), " exclude (" + String.join(", ", added) + ")"));
        query.walk(Expression.Column.class).forEach(column -> withoutSchema(column, edits));
        return edits.result();
    }

    private String asItWas(Relation relation, List<Relation.Altered> restored) {
        String casts = restored.stream()
                .filter(column -> column.stored().equals(column.name()))
                .map(column -> "cast(%1$s as %2$s) as %1$s".formatted(quoted.apply(column.name()), column.type()))
                .collect(Collectors.joining(", "));
        String renames = restored.stream()
                .filter(column -> !column.stored().equals(column.name()))
                .map(column -> quoted.apply(column.stored()) + " as " + quoted.apply(column.name()))
                .collect(Collectors.joining(", "));
        return "(select *" + clause("exclude", String.join(", ", relation.added())) + clause("replace", casts)
                + clause("rename", renames) + " from " + relation.table() + ")";
    }

    private static String clause(String word, String items) {
        return items.isEmpty() ? "" : " " + word + " (" + items + ")";
    }

    /** As in {@code warehouse.main.orders.id}. */
    private void withoutSchema(Expression.Column column, Edits edits) {
        List<String> parts = column.columnNames();
        for (int at = 1; at < Math.min(parts.size() - 1, 3); at++) {
            int place = at;
            if (relations.keySet().stream()
                    .anyMatch(table -> Identifiers.same(table.schema(), parts.get(place - 1))
                            && Identifiers.same(table.name(), parts.get(place)))) {
                edits.indexOf(column).ifPresent(first -> edits.replace(first, first + 2 * place - 1, ""));
            }
        }
    }

    private static List<Expression.Star> starsOver(TableRef.Table table, Query.Select select) {
        return partsOf(select)
                .flatMap(part -> part.walkShallow(Expression.Star.class))
                .filter(star -> star.relationName().isEmpty() || Identifiers.same(star.relationName(), nameOf(table)))
                .toList();
    }

    /** Other than through a star. */
    private static boolean isReadWhole(TableRef.Table table, Query.Select select) {
        return !table.columnAliases().isEmpty()
                || select.from().walkShallow(TableRef.Pivot.class).findAny().isPresent()
                || select.from()
                        .walkShallow(TableRef.Join.class)
                        .anyMatch(join -> join.pairing() == TableRef.Join.Pairing.NATURAL)
                || partsOf(select)
                        .flatMap(part -> part.walk(Expression.Column.class))
                        .anyMatch(column ->
                                column.columnNames().size() == 1 && Identifiers.same(column.name(), nameOf(table)));
    }

    private static Stream<Node> partsOf(Query.Select select) {
        return select.operands().stream().map(Node.class::cast);
    }

    private static boolean isPlain(Expression.Star star, Edits edits) {
        return !star.isColumns()
                && star.excludeList().isEmpty()
                && star.children().isEmpty()
                && edits.indexOf(star)
                        .filter(first -> edits.has(lastOfName(edits, first), "*"))
                        .isPresent();
    }

    private boolean isQualifier(String name) {
        return Stream.concat(
                        query.walk(Expression.Column.class)
                                .flatMap(column -> column.columnNames().stream()
                                        .limit(Math.max(1, column.columnNames().size() - 1))),
                        query.walk(Expression.Star.class).map(Expression.Star::relationName))
                .anyMatch(part -> Identifiers.same(part, name));
    }

    private static boolean mentions(Edits edits, String column) {
        return edits.code().stream().filter(Token::isName).anyMatch(token -> Identifiers.same(token.name(), column));
    }

    private static String nameOf(TableRef.Table table) {
        return table.alias().isEmpty() ? table.name() : table.alias();
    }

    private static int lastOfName(Edits edits, int first) {
        int last = first;
        while (edits.has(last + 1, ".")) {
            last += 2;
        }
        return last;
    }
}
