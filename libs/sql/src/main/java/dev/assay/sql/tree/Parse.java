package dev.assay.sql.tree;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What DuckDB's parser made of some SQL.
 *
 * @param failed also where the syntax is right, but a statement is not a SELECT
 */
public record Parse(
        List<Query> statements, boolean failed, @Nullable SyntaxError syntaxError) {
    /** @param position in characters from the start of the SQL */
    public record SyntaxError(String message, int position) {}

    /** @param json what {@code json_serialize_sql} gives, with no option set */
    public static Parse of(String json) {
        JsonNode root = jsonOf(json);
        return new Parse(
                root.path("statements")
                        .valueStream()
                        .map(statement -> TreeReader.query(statement.path("node")))
                        .map(query -> (Query) CteResolver.resolve(query, new HashMap<>()))
                        .toList(),
                root.path("error").asBoolean(),
                root.path("error_type").asText().equals("parser")
                        ? new SyntaxError(
                                root.path("error_message").asText(),
                                root.path("position").asInt())
                        : null);
    }

    /** DuckDB writes a literal such as {@code 1e1000} as a bare Infinity. */
    public static JsonNode jsonOf(String json) {
        try {
            return Json.MAPPER
                    .reader()
                    .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .readTree(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
