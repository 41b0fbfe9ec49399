package dev.assay.engine.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.sql.tree.Parse;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads types from DuckDB's plan of a SELECT. */
final class PlanTypes {
    private PlanTypes() {}

    /** Of each struct field whose name has the prefix: its one plain type, or else "". Empty if there is no plan. */
    static Optional<Map<String, String>> ofFields(Session session, String sql, String prefix) {
        String select = "SELECT json_serialize_plan(" + Sql.text(sql) + ", optimize := false)::VARCHAR";
        JsonNode plan =
                Parse.jsonOf(session.list(select, row -> row.getString(1)).get(0));
        Map<String, String> types = new HashMap<>();
        for (JsonNode field : plan.findParents("first")) {
            String name = field.path("first").asText();
            // JSON is a VARCHAR under another name, and a collation changes what is equal.
            boolean plain = field.at("/second/type_info/alias").asText().isEmpty()
                    && field.at("/second/type_info/collation").asText().isEmpty();
            if (name.startsWith(prefix)) {
                types.merge(
                        name,
                        plain ? field.at("/second/id").asText() : "",
                        (one, other) -> one.equals(other) ? one : "");
            }
        }
        return plan.path("error").asBoolean() ? Optional.empty() : Optional.of(types);
    }
}
