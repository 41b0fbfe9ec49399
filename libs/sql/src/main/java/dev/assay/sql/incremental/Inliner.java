package dev.assay.sql.incremental;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.api.registry.Model;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Writes each CTE and view out where it is read, so that every subquery stands alone and every mention is its own. */
final class Inliner {
    /** CTEs that each read the last one twice double the tree at every step. */
    private static final int MOST_NODES = 500_000;

    private final Dialect dialect;
    private final List<Model.View> views;
    private long nodes;

    private record Definition(JsonNode query, List<JsonNode> columnNames) {}

    Inliner(Dialect dialect, List<Model.View> views) {
        this.dialect = dialect;
        this.views = views;
    }

    JsonNode inline(String sql) {
        JsonNode query = dialect.tree(sql);
        visit(query, Map.of());
        return query;
    }

    static Optional<TableName> tableOf(JsonNode mention) {
        return TableName.of(Trees.word(mention, "schema_name"), Trees.word(mention, "table_name"));
    }

    private void visit(JsonNode node, Map<String, Definition> outer) {
        if (Trees.isA(node, "RECURSIVE_CTE_NODE")) {
            throw new Unsafe(node, "a recursive CTE can carry a row into any partition");
        }
        if (Trees.isA(node, "BASE_TABLE")) {
            definitionOf(node, outer).ifPresent(definition -> replace((ObjectNode) node, definition));
            return;
        }
        Map<String, Definition> scope = node.has("cte_map") ? define(node, outer) : outer;
        node.forEach(child -> visit(child, scope));
    }

    private Map<String, Definition> define(JsonNode query, Map<String, Definition> outer) {
        Map<String, Definition> scope = new HashMap<>(outer);
        for (JsonNode cte : query.at("/cte_map/map")) {
            JsonNode body = cte.at("/value/query/node");
            visit(body, scope);
            scope.put(
                    Trees.word(cte, "key").toLowerCase(Locale.ROOT),
                    new Definition(body, Trees.items(cte.path("value"), "aliases")));
        }
        ((ObjectNode) query).putObject("cte_map").putArray("map");
        return scope;
    }

    private Optional<Definition> definitionOf(JsonNode mention, Map<String, Definition> ctes) {
        if (Trees.word(mention, "schema_name").isEmpty()) {
            return Optional.ofNullable(
                    ctes.get(Trees.word(mention, "table_name").toLowerCase(Locale.ROOT)));
        }
        return views.stream()
                .filter(view -> tableOf(mention).equals(Optional.of(view.name())))
                .findFirst()
                .map(view -> {
                    JsonNode body = inline(view.sql());
                    // Its own places are in another file.
                    Trees.all(body)
                            .filter(part -> part.has("query_location"))
                            .toList()
                            .forEach(part -> ((ObjectNode) part).set("query_location", mention.path("query_location")));
                    return new Definition(body, List.of());
                });
    }

    private void replace(ObjectNode mention, Definition definition) {
        nodes += Trees.all(definition.query()).count();
        if (nodes > MOST_NODES) {
            throw new Unsafe(mention, "its CTEs are read too often to follow each reading");
        }
        List<JsonNode> names = new ArrayList<>(Trees.items(mention, "column_name_alias"));
        definition.columnNames().stream().skip(names.size()).forEach(names::add);
        String alias = Trees.word(mention, Trees.word(mention, "alias").isEmpty() ? "table_name" : "alias");
        mention.retain("sample", "query_location").put("type", "SUBQUERY").put("alias", alias);
        mention.putObject("subquery").set("node", definition.query().deepCopy());
        mention.putArray("column_name_alias").addAll(names);
    }
}
