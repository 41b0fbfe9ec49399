package dev.assay.sql.incremental;

import dev.assay.api.query.TableColumn;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Star;
import dev.assay.sql.tree.Label;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.TableRef.Join;
import dev.assay.sql.tree.TableRef.Table;
import dev.assay.sql.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The relations that one SELECT joins, and what a name means among them. */
final class FromClause {
    final TableRef root;

    private final Dialect dialect;
    private final List<Relation> relations = new ArrayList<>();
    private final Map<Expression, Column> columnsById = new HashMap<>();

    /** A table, a subquery or a table function. There is one for each mention, so it is compared by identity. */
    static final class Relation {
        final TableRef node;
        /** Whether it reads the columns of the relations before it. */
        final boolean lateral;

        final List<Column> columns = new ArrayList<>();

        private Relation(TableRef node, boolean lateral) {
            this.node = node;
            this.lateral = lateral;
        }

        private Optional<Column> column(String name) {
            return columns.stream()
                    .filter(column -> column.declared.name().equalsIgnoreCase(name))
                    .findFirst();
        }
    }

    /** @param id its {@link Plain} form */
    record Column(Relation relation, int position, TableColumn declared, Expression id) {}

    FromClause(Dialect dialect, TableRef root) {
        this.dialect = dialect;
        this.root = root;
        collect(root);
    }

    Optional<Relation> holding(Table mention) {
        return relations.stream()
                .filter(relation -> holds(relation.node, mention))
                .findFirst();
    }

    static boolean holds(Node tree, Node node) {
        return tree.walk().anyMatch(each -> Trees.same(each, node));
    }

    /** Those whose columns the rows of this part of the clause have. */
    List<Relation> visibleIn(TableRef node) {
        if (node instanceof Join join) {
            return join.onlyFilters() ? visibleIn(join.left()) : onBothSidesOf(join);
        }
        return relations.stream()
                .filter(relation -> Trees.same(relation.node, node))
                .toList();
    }

    boolean isIn(TableRef node, Column column) {
        return visibleIn(node).contains(column.relation);
    }

    boolean offers(TableRef node, String name) {
        return visibleIn(node).stream()
                .anyMatch(relation -> relation.column(name).isPresent());
    }

    /** Opaque unless its meaning is certain. */
    Expression resolve(List<String> parts) {
        return resolve(parts, visibleIn(root), () -> unqualified(root, parts.get(0)));
    }

    /** The same within a join's condition. */
    Expression resolveIn(Join join, List<String> parts) {
        String name = parts.get(0);
        boolean left = offers(join.left(), name);
        return resolve(
                parts,
                onBothSidesOf(join),
                () -> left == offers(join.right(), name)
                        ? Plain.OPAQUE
                        : unqualified(left ? join.left() : join.right(), name));
    }

    /** The names of a USING or a NATURAL join. */
    List<String> sharedBy(Join join) {
        return join.pairing() != Join.Pairing.NATURAL
                ? join.usingColumns()
                : visibleIn(join.left()).stream()
                        .flatMap(relation -> relation.columns.stream())
                        .map(column -> column.declared.name())
                        .filter(name -> offers(join.right(), name))
                        .toList();
    }

    Expression unqualified(TableRef node, String name) {
        if (!(node instanceof Join join)) {
            return visibleIn(node).get(0).column(name).map(Column::id).orElse(Plain.OPAQUE);
        }
        boolean left = offers(join.left(), name);
        if (join.onlyFilters() || left != offers(join.right(), name)) {
            return unqualified(left || join.onlyFilters() ? join.left() : join.right(), name);
        }
        if (sharedBy(join).stream().noneMatch(name::equalsIgnoreCase)) {
            return Plain.OPAQUE;
        }
        return switch (join.type()) {
            case FULL -> Plain.either(unqualified(join.left(), name), unqualified(join.right(), name));
            case RIGHT -> unqualified(join.right(), name);
            default -> unqualified(join.left(), name);
        };
    }

    List<Column> columnsIn(Expression plain) {
        return plain.walk(Expression.Column.class)
                .flatMap(id -> Stream.ofNullable(columnsById.get(id)))
                .distinct()
                .toList();
    }

    /** Empty unless it is computed from one row. A WHERE takes no aggregate and no unnest, even inside a macro. */
    Optional<String> typeOf(Expression plain) {
        if (Plain.isOpaque(plain)) {
            return Optional.empty();
        }
        Column column = columnsById.get(plain);
        if (column != null) {
            return Optional.of(column.declared.type());
        }
        String row = columnsIn(plain).stream()
                .map(each -> ", NULL::" + each.declared.type() + " AS "
                        + each.id.columnNames().get(0))
                .collect(Collectors.joining());
        return dialect.columns(
                        "SELECT %1$s FROM (SELECT 1%2$s) WHERE (%1$s) IS NULL".formatted(dialect.text(plain), row))
                .map(columns -> columns.get(0).type());
    }

    /** With names in place of ids, for a SELECT from this clause. */
    Node written(Node plain) {
        Column column = columnsById.get(plain);
        if (column == null) {
            return Trees.map(plain, this::written);
        }
        TableRef node = column.relation.node;
        List<String> parts = new ArrayList<>(List.of(nameOf(node), column.declared.name()));
        if (node instanceof Table table && node.alias().isEmpty()) {
            parts.add(0, table.schema());
        }
        return new Expression.Column(Label.NONE, parts);
    }

    /** From the nearest to the outermost. */
    List<Join> joinsAbove(Relation relation) {
        List<Join> joins = new ArrayList<>();
        for (TableRef node = root;
                node instanceof Join join;
                node = holds(join.left(), relation.node) ? join.left() : join.right()) {
            joins.add(0, join);
        }
        return joins;
    }

    private List<Relation> onBothSidesOf(Join join) {
        return Stream.concat(visibleIn(join.left()).stream(), visibleIn(join.right()).stream())
                .toList();
    }

    /** A table's name goes before a struct's, as in DuckDB. */
    private static Expression resolve(List<String> parts, List<Relation> among, Supplier<Expression> unqualified) {
        for (int qualifiers = Math.min(2, parts.size() - 1); qualifiers > 0; qualifiers--) {
            List<String> table = parts.subList(0, qualifiers);
            String name = parts.get(qualifiers);
            List<Column> found = among.stream()
                    .filter(relation -> isCalled(relation.node, table))
                    .flatMap(relation -> relation.column(name).stream())
                    .toList();
            if (!found.isEmpty()) {
                return found.size() == 1
                        ? within(found.get(0).id, parts.subList(qualifiers + 1, parts.size()))
                        : Plain.OPAQUE;
            }
        }
        return within(unqualified.get(), parts.subList(1, parts.size()));
    }

    private static Expression within(Expression struct, List<String> fields) {
        return fields.isEmpty() ? struct : within(Plain.field(struct, fields.get(0)), fields.subList(1, fields.size()));
    }

    private void collect(TableRef node) {
        if (node instanceof Join join) {
            collect(join.left());
            collect(join.right());
            return;
        }
        Optional<List<TableColumn>> alone = node instanceof TableRef.Empty
                ? Optional.of(List.of())
                : dialect.columns(dialect.select(Star.of(""), node));
        List<TableColumn> columns = alone.or(() -> dialect.columns(dialect.select(Star.of(nameOf(node)), root)))
                .orElseThrow(
                        () -> new Unsafe(node, "the columns of this relation cannot be told; give it a name with AS"));
        Relation relation = new Relation(node, alone.isEmpty());
        for (int i = 0; i < columns.size(); i++) {
            Column column =
                    new Column(relation, i, columns.get(i), Plain.column("assay_" + relations.size() + "_" + i));
            relation.columns.add(column);
            columnsById.put(column.id, column);
        }
        relations.add(relation);
    }

    private static boolean isCalled(TableRef node, List<String> name) {
        String schema = node instanceof Table table ? table.schema() : "";
        return nameOf(node).equalsIgnoreCase(name.get(name.size() - 1))
                && (name.size() == 1 || schema.equalsIgnoreCase(name.get(0)));
    }

    private static String nameOf(TableRef node) {
        if (!node.alias().isEmpty()) {
            return node.alias();
        }
        if (node instanceof Table table) {
            return table.name();
        }
        return node instanceof TableRef.TableFunction table ? table.function().functionName() : "unnamed_subquery";
    }
}
