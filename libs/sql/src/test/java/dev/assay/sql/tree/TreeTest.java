package dev.assay.sql.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.core.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TreeTest {
    private static final String SELECTS = "dev.assay.sql.tree.DuckDbParser#selects";

    @ParameterizedTest
    @MethodSource(SELECTS)
    void whatIsWrittenIsWhatWasRead(String sql) {
        String original = DuckDbParser.json(sql);
        String written = TreeWriter.write(tree(sql));
        assertThat(essence(query(written))).isEqualTo(essence(query(original)));
        assertThat(DuckDbParser.sql(written)).isEqualTo(DuckDbParser.sql(original));
    }

    @ParameterizedTest
    @MethodSource(SELECTS)
    void aWalkMeetsEveryExpressionAndTableOfTheJson(String sql) {
        JsonNode json = query(DuckDbParser.json(sql));
        assertThat(tree(sql).walk(Expression.class).map(Node::kind))
                .containsExactlyInAnyOrderElementsOf(json.findValuesAsText("class"));
        assertThat(tree(sql).walk(TableRef.class))
                .hasSize(json.findValues("query_location").size()
                        - json.findValues("class").size());
    }

    @Test
    void theSelectsHaveEveryKindOfNode() throws IOException {
        Set<Class<?>> met = DuckDbParser.selects().stream()
                .flatMap(sql -> tree(sql).walk())
                .map(Node::getClass)
                .collect(Collectors.toSet());
        assertThat(records(Node.class).filter(type -> !met.contains(type)).distinct())
                .containsExactlyInAnyOrder(Unknown.class, Part.At.class);
    }

    /** Each reference gives the number of its CTE, in the order of definition, or - for a stored table. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WITH a AS (FROM a), b AS (FROM A) FROM b, silver.b                        | - 1 2 -
            WITH a AS (FROM b), b AS (SELECT 1) FROM a                                | - 1
            WITH a AS (SELECT 1) FROM (WITH a AS (FROM a) FROM a), a                  | 1 2 1
            FROM (WITH a AS (SELECT 1) FROM a), a                                     | 1 -
            (WITH a AS (SELECT 1) FROM a) UNION FROM a                                | 1 -
            WITH a AS (SELECT 1) SELECT 1 ORDER BY (FROM a)                           | 1
            WITH RECURSIVE r AS (FROM r UNION FROM r, recurring.r, memory.main.r) FROM r | - 2 2 - 1
            WITH "É" AS (SELECT 1) FROM "é", "É"                                      | - 1
            """)
    void aReferenceKnowsItsCte(String sql, String expected) {
        Query query = tree(sql);
        List<CteName> defined = new ArrayList<>();
        query.walk().forEach(node -> {
            if (node instanceof Part.Cte cte) {
                defined.add(cte.name());
            } else if (node instanceof Query.Recursive recursive) {
                defined.add(recursive.cteName());
            }
        });
        assertThat(query.walk(TableRef.Table.class)
                        .map(table -> table.cte() == null ? "-" : String.valueOf(defined.indexOf(table.cte()) + 1)))
                .containsExactly(expected.split(" "));
    }

    @Test
    void aRewriteTellsEqualNodesApart() {
        Query query = Trees.copy(tree("SELECT a + a"), label -> Label.NONE);
        Node second = query.walk(Expression.Column.class).toList().get(1);
        Query changed = Trees.replace(query, second, new Expression.Constant(Label.NONE, Literal.of("b")));
        assertThat(DuckDbParser.sql(TreeWriter.write(changed))).isEqualTo("SELECT (a + 'b')");
        assertThat(Trees.copy(query, UnaryOperator.identity())).isEqualTo(query).isNotSameAs(query);
    }

    @Test
    void anUnknownNodeIsNeverWritten() {
        assertThatIllegalArgumentException().isThrownBy(() -> TreeWriter.write(new Unknown(Label.NONE, "NEW")));
    }

    private static Query tree(String sql) {
        return Parse.of(DuckDbParser.json(sql)).statements().get(0);
    }

    private static JsonNode query(String json) {
        return Json.read(json, JsonNode.class).at("/statements/0/node");
    }

    /** Without locations, and without fields that hold nothing. */
    private static JsonNode essence(JsonNode json) {
        if (json instanceof ObjectNode object) {
            object.remove("query_location");
            object.removeIf(field -> field.isNull() || (field.isArray() && field.isEmpty()));
        }
        json.forEach(TreeTest::essence);
        return json;
    }

    private static Stream<Class<?>> records(Class<?> type) {
        return type.isSealed() ? Stream.of(type.getPermittedSubclasses()).flatMap(TreeTest::records) : Stream.of(type);
    }
}
