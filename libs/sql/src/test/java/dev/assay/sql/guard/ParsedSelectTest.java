package dev.assay.sql.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.sql.tree.DuckDbParser;
import dev.assay.sql.tree.Parse;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ParsedSelectTest {
    private static final String SELECTS = "dev.assay.sql.tree.DuckDbParser#selects";
    private static final JsonNode FORBIDDEN = json("SELECT getenv('a')").at("/statements/0/node/select_list/0");

    @ParameterizedTest
    @MethodSource(SELECTS)
    void everyKindOfSelectIsAcceptedWithAllItsTables(String sql) {
        long stored = json(sql).findValuesAsText("schema_name").stream()
                .filter(schema -> schema.matches("silver|gold"))
                .count();
        assertThat(guard(sql, json(sql)).references()).hasSize((int) stored);
    }

    @ParameterizedTest
    @MethodSource(SELECTS)
    void aForbiddenCallIsFoundInThePlaceOfAnyExpression(String sql) {
        changeEachObject(
                sql,
                "class",
                expression -> expression.removeAll().setAll((ObjectNode) FORBIDDEN),
                "getenv is not allowed");
    }

    /** As if a later DuckDB had added a field. */
    @ParameterizedTest
    @MethodSource(SELECTS)
    void aCallInAFieldThatTheTreeLacksIsRefused(String sql) {
        changeEachObject(sql, "", object -> object.set("novelty", FORBIDDEN), "does not know");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''             | type      | NEW                 | 0
            /modifiers/0   | type      | NEW                 | 0
            /select_list/0 | class     | NEW                 | 2
            /from_table    | type      | NEW                 | 3
            /from_table    | join_type | JOIN with this join_type | 3
            """)
    void aNodeOfAnUnknownKindIsRefused(String path, String field, String named, int line) {
        String sql = "SELECT\na FROM silver.t\nJOIN silver.u USING (a) LIMIT 1";
        JsonNode json = json(sql);
        ((ObjectNode) json.at("/statements/0/node" + path)).put(field, "NEW");
        assertThatExceptionOfType(ParsedSelect.Refusal.class)
                .isThrownBy(() -> guard(sql, json))
                .withMessage("The SQL has a construct that Assay does not know (" + named
                        + "), so it cannot check what that reads. Write it another way.")
                .satisfies(refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.SQL_NOT_ALLOWED))
                .satisfies(refusal -> assertThat(refusal.line()).isEqualTo(line));
    }

    /** Java lowers the Kelvin sign to k. DuckDB does not, and would read its own view. */
    @Test
    void aCteThatOnlyLooksLikeAViewDoesNotHideIt() {
        String sql = "WITH \"duc\u212Adb_views\" AS (SELECT 1) FROM duckdb_views";
        assertThatExceptionOfType(ParsedSelect.Refusal.class)
                .isThrownBy(() -> guard(sql, json(sql)))
                .withMessageStartingWith("There is no table duckdb_views");
    }

    @Test
    void aLongChainOfOperatorsIsAccepted() {
        String sql = "SELECT 1" + " + 1".repeat(480);
        assertThat(guard(sql, json(sql)).tables()).isEmpty();
    }

    /** @param field that an object must have to be changed; empty for all */
    private static void changeEachObject(String sql, String field, Consumer<ObjectNode> change, String refusal) {
        JsonNode original = json(sql);
        long count = objects(original.at("/statements/0/node")).count();
        for (int i = 0; i < count; i++) {
            JsonNode json = original.deepCopy();
            ObjectNode object =
                    objects(json.at("/statements/0/node")).skip(i).findFirst().orElseThrow();
            if (field.isEmpty() || object.has(field)) {
                change.accept(object);
                assertThatExceptionOfType(ParsedSelect.Refusal.class)
                        .isThrownBy(() -> guard(sql, json))
                        .withMessageContaining(refusal);
            }
        }
    }

    private static Stream<ObjectNode> objects(JsonNode json) {
        Stream<ObjectNode> below = json.valueStream().flatMap(ParsedSelectTest::objects);
        return json instanceof ObjectNode object ? Stream.concat(Stream.of(object), below) : below;
    }

    private static JsonNode json(String sql) {
        return Json.read(DuckDbParser.json(sql), JsonNode.class);
    }

    private static ParsedSelect guard(String sql, JsonNode json) {
        return ParsedSelect.of(sql, Parse.of(json.toString()), null);
    }
}
