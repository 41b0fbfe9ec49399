package dev.assay.sql.incremental;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.query.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The relations that one SELECT joins, and what a name means among them. */
final class FromClause {
    private final Dialect dialect;
    private final JsonNode root;
    private final List<Relation> relations = new ArrayList<>();

    /** A table, a subquery or a table function. There is one for each mention, so it is compared by identity. */
    static final class Relation {
        final JsonNode node;
        private final int number;
        private final List<TableColumn> columns;

        private Relation(JsonNode node, int number, List<TableColumn> columns) {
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

    FromClause(Dialect dialect, JsonNode root) {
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
        for (JsonNode join : joinsAbove(relation)) {
            boolean onTheLeft = holds(join.path("left"), relation);
            String kind = Trees.word(join, "ref_type");
            String type = Trees.word(join, "join_type");
            if (kind.equals("POSITIONAL") || (kind.equals("ASOF") && (!onTheLeft || type.equals("RIGHT")))) {
                throw new Unsafe(join, "in this " + kind + " join, one row can change what another is paired with");
            }
            if (!(onTheLeft ? Set.of("INNER", "LEFT", "SEMI", "ANTI") : Set.of("INNER", "RIGHT")).contains(type)) {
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
        for (JsonNode join : joinsAbove(columns.get(0).relation())) {
            boolean onTheLeft = holds(join.path("left"), columns.get(0).relation());
            relationAt(join.path(onTheLeft ? "right" : "left"))
                    .map(other -> columns.stream()
                            .flatMap(column ->
                                    equalTo(column, other, join, join.path(onTheLeft ? "left" : "right")).stream())
                            .toList())
                    .filter(equal -> equal.size() == columns.size())
                    .ifPresent(partners::add);
        }
        return partners;
    }

    /** Of the same type only: the text '01' equals the number 1. */
    private Optional<Column> equalTo(Column column, Relation other, JsonNode join, JsonNode ownSide) {
        String name = column.declared().name();
        Stream<Column> byName = shares(join, name) && unqualified(ownSide, name).equals(Optional.of(column))
                ? other.column(name).stream()
                : Stream.empty();
        Stream<Column> byCondition = conjuncts(join.path("condition"))
                .filter(part -> Trees.isA(part, "COMPARE_EQUAL") || Trees.isA(part, "COMPARE_NOT_DISTINCT_FROM"))
                .map(part -> Stream.of(part.path("left"), part.path("right"))
                        .filter(side -> Trees.isA(side, "COLUMN_REF"))
                        .flatMap(side -> resolve(Trees.words(side, "column_names")).stream())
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

    private static Stream<JsonNode> conjuncts(JsonNode condition) {
        return Trees.isA(condition, "CONJUNCTION_AND")
                ? Trees.items(condition, "children").stream().flatMap(FromClause::conjuncts)
                : Stream.of(condition);
    }

    private Optional<Column> unqualified(JsonNode node, String name) {
        if (!Trees.isA(node, "JOIN")) {
            return relationAt(node).flatMap(relation -> relation.column(name));
        }
        boolean left = offers(node.path("left"), name);
        if (left != offers(node.path("right"), name)) {
            return unqualified(node.path(left ? "left" : "right"), name);
        }
        String type = Trees.word(node, "join_type");
        return shares(node, name) && !type.equals("FULL")
                ? unqualified(node.path(type.equals("RIGHT") ? "right" : "left"), name)
                : Optional.empty();
    }

    private boolean offers(JsonNode node, String name) {
        return relations.stream()
                .anyMatch(relation ->
                        holds(node, relation) && relation.column(name).isPresent());
    }

    private static boolean shares(JsonNode join, String name) {
        return Trees.word(join, "ref_type").equals("NATURAL")
                || Trees.words(join, "using_columns").stream().anyMatch(name::equalsIgnoreCase);
    }

    private List<JsonNode> joinsAbove(Relation relation) {
        List<JsonNode> joins = new ArrayList<>();
        for (JsonNode node = root;
                !Trees.same(node, relation.node);
                node = node.path(holds(node.path("left"), relation) ? "left" : "right")) {
            joins.add(node);
        }
        return joins;
    }

    private static boolean holds(JsonNode node, Relation relation) {
        return Trees.same(node, relation.node)
                || (Trees.isA(node, "JOIN")
                        && (holds(node.path("left"), relation) || holds(node.path("right"), relation)));
    }

    private Optional<Relation> relationAt(JsonNode node) {
        return relations.stream()
                .filter(relation -> Trees.same(relation.node, node))
                .findFirst();
    }

    private void collect(JsonNode node) {
        if (!Trees.isA(node, "JOIN")) {
            relations.add(new Relation(node, relations.size(), Trees.isA(node, "EMPTY") ? List.of() : columnsOf(node)));
            return;
        }
        collect(node.path("left"));
        if (!Set.of("SEMI", "ANTI").contains(Trees.word(node, "join_type"))) {
            collect(node.path("right"));
        }
    }

    /** A lateral relation has columns only beside the others. */
    private List<TableColumn> columnsOf(JsonNode node) {
        return dialect.columns(Trees.select(dialect, star("*"), node))
                .or(() -> dialect.columns(
                        Trees.select(dialect, star('"' + nameOf(node).replace("\"", "\"\"") + "\".*"), root)))
                .orElseThrow(
                        () -> new Unsafe(node, "the columns of this relation cannot be told; give it a name with AS"));
    }

    private List<JsonNode> star(String written) {
        return Trees.items(dialect.tree("SELECT " + written), "select_list");
    }

    private static boolean isCalled(JsonNode node, List<String> name) {
        return nameOf(node).equalsIgnoreCase(name.get(name.size() - 1))
                && (name.size() == 1 || Trees.word(node, "schema_name").equalsIgnoreCase(name.get(0)));
    }

    private static String nameOf(JsonNode node) {
        return Stream.of(
                        Trees.word(node, "alias"),
                        Trees.word(node, "table_name"),
                        Trees.word(node.path("function"), "function_name"))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("unnamed_subquery");
    }
}
