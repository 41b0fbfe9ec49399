package dev.assay.sql.incremental;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

/** Walks and builds DuckDB's parse trees. */
final class Trees {
    private Trees() {}

    static List<JsonNode> items(JsonNode node, String field) {
        return node.path(field).valueStream().toList();
    }

    static List<String> words(JsonNode node, String field) {
        return node.path(field).valueStream().map(JsonNode::asText).toList();
    }

    static String word(JsonNode node, String field) {
        return node.path(field).asText("");
    }

    static boolean isA(JsonNode node, String kind) {
        return word(node, "type").equals(kind) || word(node, "class").equals(kind);
    }

    /** Two mentions of a table can be equal in every field. */
    @SuppressWarnings("ReferenceEquality")
    static boolean same(JsonNode one, JsonNode other) {
        return one == other;
    }

    static Stream<JsonNode> all(JsonNode node) {
        return Stream.concat(Stream.of(node), node.valueStream().flatMap(Trees::all));
    }

    /** The node and what is below it, but not its subqueries. */
    static Stream<JsonNode> shallow(JsonNode node) {
        return Stream.concat(
                Stream.of(node),
                node.valueStream()
                        .filter(child -> !same(child, node.path("subquery")))
                        .flatMap(Trees::shallow));
    }

    /** The SQL of a SELECT with these parts and no others. */
    static String select(Dialect dialect, List<JsonNode> list, JsonNode from) {
        ObjectNode query = (ObjectNode) dialect.tree("SELECT 1");
        query.putArray("select_list").addAll(list);
        if (!from.isMissingNode()) {
            query.set("from_table", from);
        }
        return dialect.sql(query);
    }
}
