package dev.assay.sql.incremental;

import static dev.assay.sql.tree.TableRef.Join.Type.ANTI;
import static dev.assay.sql.tree.TableRef.Join.Type.INNER;
import static dev.assay.sql.tree.TableRef.Join.Type.LEFT;
import static dev.assay.sql.tree.TableRef.Join.Type.RIGHT;
import static dev.assay.sql.tree.TableRef.Join.Type.SEMI;

import dev.assay.api.query.TableColumn;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Comparison;
import dev.assay.sql.tree.Expression.Conjunction;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.TableRef.Join;
import dev.assay.sql.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The relations that one SELECT joins, and what a name means among them. */
final class FromClause {
    private static final Set<Comparison.Type> EQUALITIES =
            Set.of(Comparison.Type.COMPARE_EQUAL, Comparison.Type.COMPARE_NOT_DISTINCT_FROM);

    private final Dialect dialect;
    private final TableRef root;
    private final List<Relation> relations = new ArrayList<>();

    /** A table, a subquery or a table function. There is one for each mention, so it is compared by identity. */
    static final class Relation {
        final TableRef node;
        private final int number;
        private final List<TableColumn> columns;

        private Relation(TableRef node, int number, List<TableColumn> columns) {
            this.node = node;
            this.number = number;
            this.columns = columns;
        }

        private Optional<Column> column(String name) {
            return IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).name().equalsIgnoreCase(name))
                    .mapToObj(i -> new Column(this, i))
                    .findFirst();
        }
    }

    record Column(Relation relation, int position) {
        /** No other column of the clause has it. */
        String id() {
            return "assay_" + relation.number + "_" + position;
        }

        private TableColumn declared() {
            return relation.columns.get(position);
        }
    }

    /** @param fields what follows the column, if it is a struct */
    record Reference(Column column, List<String> fields) {}

    FromClause(Dialect dialect, TableRef root) {
        this.dialect = dialect;
        this.root = root;
        collect(root);
    }

    Relation first() {
        return relations.get(0);
    }

    boolean hasColumn(String name) {
        return relations.stream().anyMatch(relation -> relation.column(name).isPresent());
    }

    /** Empty if it is not one relation's column for certain. A table's name goes before a struct's, as in DuckDB. */
    Optional<Reference> resolve(List<String> parts) {
        for (int qualifiers = Math.min(2, parts.size() - 1); qualifiers > 0; qualifiers--) {
            List<String> table = parts.subList(0, qualifiers);
            String name = parts.get(qualifiers);
            List<Column> found = relations.stream()
                    .filter(relation -> isCalled(relation.node, table))
                    .flatMap(relation -> relation.column(name).stream())
                    .toList();
            if (!found.isEmpty()) {
                return Optional.of(new Reference(found.get(0), parts.subList(qualifiers + 1, parts.size())))
                        .filter(only -> found.size() == 1);
            }
        }
        return unqualified(root, parts.get(0)).map(column -> new Reference(column, parts.subList(1, parts.size())));
    }

    /** Refuses a relation whose rows decide whether, or how, rows without them appear. */
    void requireRowsStandAlone(Relation relation) {
        for (Join join : joinsAbove(relation)) {
            boolean onTheLeft = holds(join.left(), relation);
            Join.Pairing kind = join.pairing();
            Join.Type type = join.type();
            if (kind == Join.Pairing.POSITIONAL || (kind == Join.Pairing.ASOF && (!onTheLeft || type == RIGHT))) {
                throw new Unsafe(join, "in this " + kind + " join, one row can change what another is paired with");
            }
            if (!(onTheLeft ? Set.of(INNER, LEFT, SEMI, ANTI) : Set.of(INNER, RIGHT)).contains(type)) {
                throw new Unsafe(
                        join,
                        "the partition column comes from a side of this " + type + " join that may find no match,"
                                + " so a row there also decides whether a row with NULL appears");
            }
        }
    }

    /** For each relation that is joined on being equal in all these columns, of one relation: its own, in order. */
    List<List<Column>> partnersOf(List<Column> columns) {
        List<List<Column>> partners = new ArrayList<>();
        for (Join join : joinsAbove(columns.get(0).relation())) {
            boolean onTheLeft = holds(join.left(), columns.get(0).relation());
            relationAt(onTheLeft ? join.right() : join.left())
                    .map(other -> columns.stream()
                            .flatMap(column ->
                                    equalTo(column, other, join, onTheLeft ? join.left() : join.right()).stream())
                            .toList())
                    .filter(equal -> equal.size() == columns.size())
                    .ifPresent(partners::add);
        }
        return partners;
    }

    /** Of the same type only: the text '01' equals the number 1. */
    private Optional<Column> equalTo(Column column, Relation other, Join join, TableRef ownSide) {
        String name = column.declared().name();
        Stream<Column> byName = shares(join, name) && unqualified(ownSide, name).equals(Optional.of(column))
                ? other.column(name).stream()
                : Stream.empty();
        Stream<Column> byCondition = equalities(join.condition())
                .map(equality -> Stream.of(equality.left(), equality.right())
                        .filter(side -> side instanceof Expression.Column)
                        .flatMap(side -> resolve(side.columnNames()).stream())
                        .filter(reference -> reference.fields().isEmpty())
                        .map(Reference::column)
                        .toList())
                .filter(pair -> pair.contains(column))
                .flatMap(List::stream);
        return Stream.concat(byName, byCondition)
                .filter(found -> found.relation() == other
                        && found.declared().type().equals(column.declared().type()))
                .findFirst();
    }

    /** Those that must all hold for the condition to hold. */
    private static Stream<Comparison> equalities(@Nullable Expression condition) {
        if (condition instanceof Conjunction both && both.type() == Conjunction.Type.CONJUNCTION_AND) {
            return both.operands().stream().flatMap(FromClause::equalities);
        }
        return condition instanceof Comparison comparison && EQUALITIES.contains(comparison.type())
                ? Stream.of(comparison)
                : Stream.empty();
    }

    private Optional<Column> unqualified(TableRef node, String name) {
        if (!(node instanceof Join join)) {
            return relationAt(node).flatMap(relation -> relation.column(name));
        }
        boolean left = offers(join.left(), name);
        if (left != offers(join.right(), name)) {
            return unqualified(left ? join.left() : join.right(), name);
        }
        return shares(join, name) && join.type() != Join.Type.FULL
                ? unqualified(join.type() == RIGHT ? join.right() : join.left(), name)
                : Optional.empty();
    }

    private boolean offers(TableRef node, String name) {
        return relations.stream()
                .anyMatch(relation ->
                        holds(node, relation) && relation.column(name).isPresent());
    }

    private static boolean shares(Join join, String name) {
        return join.pairing() == Join.Pairing.NATURAL
                || join.usingColumns().stream().anyMatch(name::equalsIgnoreCase);
    }

    private List<Join> joinsAbove(Relation relation) {
        List<Join> joins = new ArrayList<>();
        for (TableRef node = root;
                node instanceof Join join;
                node = holds(join.left(), relation) ? join.left() : join.right()) {
            joins.add(join);
        }
        return joins;
    }

    private static boolean holds(TableRef node, Relation relation) {
        return node instanceof Join join
                ? holds(join.left(), relation) || holds(join.right(), relation)
                : Trees.same(node, relation.node);
    }

    private Optional<Relation> relationAt(TableRef node) {
        return relations.stream()
                .filter(relation -> Trees.same(relation.node, node))
                .findFirst();
    }

    private void collect(TableRef node) {
        if (!(node instanceof Join join)) {
            relations.add(
                    new Relation(node, relations.size(), node instanceof TableRef.Empty ? List.of() : columnsOf(node)));
            return;
        }
        collect(join.left());
        if (!join.onlyFilters()) {
            collect(join.right());
        }
    }

    /** A lateral relation has columns only beside the others. */
    private List<TableColumn> columnsOf(TableRef node) {
        return dialect.columns(dialect.select(Expression.Star.of(""), node))
                .or(() -> dialect.columns(dialect.select(Expression.Star.of(nameOf(node)), root)))
                .orElseThrow(
                        () -> new Unsafe(node, "the columns of this relation cannot be told; give it a name with AS"));
    }

    private static boolean isCalled(TableRef node, List<String> name) {
        String schema = node instanceof TableRef.Table table ? table.schema() : "";
        return nameOf(node).equalsIgnoreCase(name.get(name.size() - 1))
                && (name.size() == 1 || schema.equalsIgnoreCase(name.get(0)));
    }

    private static String nameOf(TableRef node) {
        if (!node.alias().isEmpty()) {
            return node.alias();
        }
        if (node instanceof TableRef.Table table) {
            return table.name();
        }
        return node instanceof TableRef.TableFunction table ? table.function().functionName() : "unnamed_subquery";
    }
}
