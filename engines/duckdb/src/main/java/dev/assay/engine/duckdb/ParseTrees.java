package dev.assay.engine.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.core.Json;

/** Turns a SELECT into DuckDB's parse tree, and back. */
final class ParseTrees {
    private ParseTrees() {}

    /** With its empty fields, without which DuckDB cannot read it back. */
    static JsonNode of(Session session, String sql) {
        return Json.read(one(session, "json_serialize_sql(" + Sql.text(sql) + ")::VARCHAR"), JsonNode.class)
                .at("/statements/0/node");
    }

    static String sqlOf(Session session, JsonNode query) {
        ObjectNode tree = Json.MAPPER.createObjectNode().put("error", false);
        tree.putArray("statements").addObject().set("node", query);
        return one(session, "json_deserialize_sql(" + Sql.text(tree.toString()) + "::JSON)");
    }

    private static String one(Session session, String expression) {
        return session.list("SELECT " + expression, row -> row.getString(1)).get(0);
    }
}
