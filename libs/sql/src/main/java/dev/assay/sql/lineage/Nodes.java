package dev.assay.sql.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Reads DuckDB's parse tree. */
final class Nodes {
    private Nodes() {}

    static String text(JsonNode node, String field) {
        return node.path(field).asText("");
    }

    static boolean is(JsonNode expression, String kind) {
        return text(expression, "class").equals(kind);
    }

    static String function(JsonNode expression) {
        return key(text(expression, "function_name"));
    }

    static List<JsonNode> list(JsonNode node, String field) {
        return children(node.path(field)).toList();
    }

    static List<String> texts(JsonNode node, String field) {
        return children(node.path(field)).map(JsonNode::asText).toList();
    }

    /** The expressions of an ORDER BY's terms. */
    static List<JsonNode> terms(JsonNode node, String field) {
        return children(node.path(field)).map(term -> term.path("expression")).toList();
    }

    /** Those of the fields that are there. */
    static List<JsonNode> present(JsonNode node, String... fields) {
        return Stream.of(fields).map(node::path).filter(JsonNode::isObject).toList();
    }

    static Optional<String> string(JsonNode expression) {
        return constant(expression).filter(JsonNode::isTextual).map(JsonNode::asText);
    }

    static Optional<JsonNode> constant(JsonNode expression) {
        return Optional.of(expression.at("/value/value")).filter(value -> is(expression, "CONSTANT"));
    }

    /** The node and all below it, but for subqueries. */
    static Stream<JsonNode> within(JsonNode node) {
        Stream<JsonNode> below = node.isObject()
                ? node.properties().stream()
                        .filter(field -> !field.getKey().equals("subquery"))
                        .map(Map.Entry::getValue)
                : children(node);
        return Stream.concat(Stream.of(node), below.flatMap(Nodes::within));
    }

    /** Equal for names that DuckDB takes for the same: it ignores the case of ASCII letters only. */
    static String key(String name) {
        StringBuilder key = new StringBuilder();
        name.chars().forEach(c -> key.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
        return key.toString();
    }

    static boolean same(String name, String other) {
        return key(name).equals(key(other));
    }

    static String words(String constant) {
        return constant.toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static Stream<JsonNode> children(JsonNode node) {
        return StreamSupport.stream(node.spliterator(), false);
    }
}
