package dev.assay.contracts.export;

import static dev.assay.contracts.Contracts.contract;
import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.odcs;
import static dev.assay.contracts.Contracts.resource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.ContractDraft;
import dev.assay.contracts.model.ContractDraft.Field;
import dev.assay.core.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportFormatTest {
    private static final List<String> AWKWARD = List.of(
            "'",
            "\"",
            "\\",
            "; DROP TABLE orders; --",
            "*/",
            "{{ x }}",
            "{%",
            "#",
            ": ",
            "NO",
            "010",
            "null",
            "~",
            "<<",
            "é",
            "📦",
            "-",
            "[",
            "%s",
            "$1",
            "1e3",
            " ",
            "\n",
            "\r",
            "\t",
            "\u2028",
            "\u0085");

    @TempDir
    Path folder;

    @Test
    void aContractWithEverythingIsReadBack() throws Exception {
        Contract shop = contract(resource("shop.odcs.yaml"));
        Parsers.assertEveryExportIsRead(shop, folder);
        assertThat(contract(ExportFormat.ODCS.export(shop))).isEqualTo(shop);
    }

    @Test
    void aContractWithEverythingPassesThePublishedSchema() throws IOException {
        Parsers.assertValidOdcs(ExportFormat.ODCS.export(contract(resource("shop.dcs.yaml"))));
    }

    @Test
    void everySettingIsReadBack() {
        Contract contract = contract(
                odcs(
                        "",
                        """
                customProperties: {loadMode: snapshot, sequenceBy: id, deleteWhen: c = 'x', history: true, maxRejectedPercent: 100,
                  maxRemovedPercent: 0.5, partitionBy: ['bucket(4, id)'], expectedBy: '0 6 * * * UTC', onErase: redact, onNewColumn: block, onMissingColumn: null, onAnomaly: off,
                  nullValues: NULL, delimiter: "\\t", encoding: latin-1, headerRow: 2, sheet: 2026, decimalSeparator: ',',
                  materialized: incremental, serve: false, allowPii: true, renamedFrom: sales},
                relationships: [{from: [orders.id, orders.c], to: [other.a, schema/other/properties/b-c]}]""",
                        "customProperties: {sourceName: [a, b], sourceValues: {1: 2}, default: on, onViolation: block, pii: true, mask: partial, subject: customer}"));
        assertThat(contract(ExportFormat.ODCS.export(contract))).isEqualTo(contract);
    }

    @Test
    void usersTextStaysText() throws Exception {
        Random random = new Random(11);
        for (int round = 0; round < 40; round++) {
            String text = random.ints(1 + round % 5, 0, AWKWARD.size())
                    .mapToObj(AWKWARD::get)
                    .collect(Collectors.joining());
            String name = "c" + text.replaceAll("[\\p{Cc}\\h\\v]", "");
            Contract contract = contract("""
                    {"dataContractSpecification": "1.2.1", "id": "a", "info": {"version": "1"}, "models": {"orders": {"description": $text,
                    "fields": {$name: {"description": $text, "enum": [$text], "config": {"default": $text, "sourceValues": {$text: $text}}}}}}}
                    """.replace("$name", Json.write(name)).replace("$text", Json.write(text)));
            Parsers.assertEveryExportIsRead(contract, folder);
            try (Connection database = Parsers.database(ExportFormat.SQL.export(contract))) {
                assertThat(Parsers.answer(database, "INSERT INTO orders DEFAULT VALUES RETURNING *"))
                        .isEqualTo(text);
                assertThat(Parsers.answer(database, "SELECT column_name FROM (DESCRIBE orders)"))
                        .isEqualTo(name);
            }
            assertThat(ExportFormat.DBT.export(contract)).doesNotContain("{{", "{%", "{#");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            enum: [new, paid] | "new" | "lost"
            type: text | null |
            required: true | "" | null
            pattern: '[A-Z]{2}[0-9]{2}' | "AB12x" | "ab12"
            maxLength: 2 | "éé" | "abc"
            type: long, exclusiveMinimum: 0 | 1 | 0
            type: decimal, precision: 6, scale: 2, multipleOf: 0.05 | 0.15 | 0.16
            items: {type: long}, maxItems: 1 | [1] | [1, 2]
            """)
    void jsonSchemaAndSqlKeepTheRules(String field, String good, String bad) throws SQLException {
        Contract contract = contract(dcs(field));
        Schema schema = Parsers.jsonSchema(ExportFormat.JSONSCHEMA.export(contract));
        String row = "{\"id\": \"a\", \"c\": %s}";
        String insert = "INSERT INTO orders VALUES (uuid(), %s) RETURNING 1";
        try (Connection database = Parsers.database(ExportFormat.SQL.export(contract))) {
            assertThat(schema.validate(row.formatted(good), InputFormat.JSON)).isEmpty();
            assertThat(Parsers.answer(database, insert.formatted(good.replace('"', '\''))))
                    .isEqualTo("1");
            if (bad != null) {
                assertThat(schema.validate(row.formatted(bad), InputFormat.JSON))
                        .isNotEmpty();
                assertThatThrownBy(() -> Parsers.answer(database, insert.formatted(bad.replace('"', '\''))))
                        .hasMessageContaining("constraint failed");
            }
        }
    }

    @Test
    void avroAndProtobufGetTypesAndNamesThatTheyAllow() throws Exception {
        Contract contract = contract(
                dcs(
                        "fields: {'1 €': {type: decimal, precision: 9, scale: 2, required: true}, 'a1': {type: timestamp}, 'a_1': {items: {items: {}}}}"));
        Parsers.assertEveryExportIsRead(contract, folder);
        org.apache.avro.Schema inner = Parsers.avro(ExportFormat.AVRO.export(contract))
                .getField("c")
                .schema()
                .getTypes()
                .get(1);
        assertThat(inner.getField("n1_").schema().getLogicalType())
                .isEqualTo(org.apache.avro.LogicalTypes.decimal(9, 2));
        assertThat(ExportFormat.PROTOBUF.export(contract))
                .contains(
                        "  string n1_ = ",
                        "optional google.protobuf.Timestamp a1 = ",
                        "repeated OrdersCA1Item a_1_2 = ");
    }

    @Test
    void aProtobufFieldKeepsItsNumber() {
        Map<String, Integer> before = numbers("a: {}, b: {}, d: {}");

        assertThat(numbers("a: {}, added: {}, b: {}, d: {}")).containsAllEntriesOf(before);
        assertThat(before).containsAllEntriesOf(numbers("d: {}, a: {}")).containsEntry("a", 263424923);
        assertThat(numbers("a: {config: {protobufNumber: 2}}")).containsEntry("a", 2);
        assertThatThrownBy(() -> numbers("a: {config: {protobufNumber: 2}}, b: {config: {protobufNumber: 2}}"))
                .hasMessageContaining("b would get the number 2, which a has");
    }

    private static Map<String, Integer> numbers(String fields) {
        return Pattern.compile("(\\w+) = ([0-9]+);")
                .matcher(ExportFormat.PROTOBUF.export(contract(dcs("fields: {" + fields + "}"))))
                .results()
                .collect(Collectors.toMap(field -> field.group(1), field -> Integer.valueOf(field.group(2))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            type: decimal, precision: 6, scale: 2 | 19.99 | 19.995
            type: decimal, precision: 6, scale: 2 | -9999.99 | 10000
            type: long | 9223372036854775807 | 9223372036854775808
            type: time | "23:59:59.123456" | "25:00:00"
            type: timestamp | "2026-01-31T09:30:00+01:00" | "2026-01-31T09:30:00.123456789Z"
            type: date | "2026-01-31" | "2026-13-01"
            type: date, format: dd.MM.yyyy | "31.01.2026" | "2026-01-31"
            type: timestamp, format: epoch_seconds | 1769851800.5 | 1769851800000
            type: timestamp, format: epoch_millis | 1769851800000 | "2026-01-31T09:30:00Z"
            type: date, format: excel_serial | 46053 | 46053.5
            type: text, format: email | "ada@example.com" | "ada"
            type: map, keys: {type: long}, values: {type: text} | {"1": "a"} | {"one": "a"}
            """)
    void jsonSchemaAllowsNoMoreThanTheTypeHolds(String field, String good, String bad) {
        Schema schema = Parsers.jsonSchema(ExportFormat.JSONSCHEMA.export(contract(dcs(field))));
        String row = "{\"id\": \"a\", \"c\": %s}";

        assertThat(schema.validate(row.formatted(good), InputFormat.JSON)).isEmpty();
        assertThat(schema.validate(row.formatted(bad), InputFormat.JSON)).isNotEmpty();
    }

    @Test
    void dbtQuotesEveryWordThatDuckDbReserves() throws SQLException {
        try (Connection database = Parsers.database("")) {
            String words = Parsers.answer(
                    database,
                    "SELECT string_agg(keyword_name) FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')");
            assertThat(words.split(",")).contains("order").allSatisfy(word -> {
                JsonNode model = Parsers.yaml(ExportFormat.DBT.export(
                                contract(odcs("logicalType: string").replace("name: id", "name: '" + word + "'"))))
                        .at("/models/0");
                assertThat(model.at("/columns/0/quote").asBoolean()).as(word).isTrue();
                assertThat(model.at("/constraints/0/columns/0").asText()).isEqualTo('"' + word + '"');
            });
        }
    }

    @Test
    void dbtGetsTestsForTheKeyAndEnums() {
        JsonNode columns = Parsers.yaml(ExportFormat.DBT.export(contract(dcs("enum: [NO, \"it's\"]"))))
                .at("/models/0/columns");
        assertThat(columns.at("/0/data_tests")).hasToString("[\"not_null\",\"unique\"]");
        assertThat(columns.at("/1/data_tests/0/accepted_values/arguments"))
                .hasToString("{\"values\":[\"'NO'\",\"'it''s'\"],\"quote\":false}");
    }

    @Test
    void aDraftLooksAsIfSomeoneTypedIt() {
        Contract draft = ContractDraft.of(
                "Orders 2026",
                List.of(
                        new Field("id", ColumnType.Scalar.TEXT, false, true),
                        new Field("amount", new ColumnType.Decimal(10, 2), false, false)));
        String yaml = ExportFormat.ODCS.export(draft);
        assertThat(yaml).isEqualTo("""
                apiVersion: v3.1.0
                kind: DataContract
                id: orders_2026
                version: 1.0.0
                status: draft
                schema:
                  - name: orders_2026
                    properties:
                      - name: id
                        logicalType: string
                        primaryKey: true
                        required: true
                      - name: amount
                        logicalType: number
                        physicalType: decimal(10,2)
                """);
        assertThat(contract(yaml)).isEqualTo(draft);
    }

    @ParameterizedTest
    @CsvSource({"2026-01, data_2026_01", "orders_v2, orders_v2_data", "注文, data", "price history, price_history_data"})
    void aDraftGetsAValidNameFromAnyFile(String stem, String name) {
        Contract draft = ContractDraft.of(stem, List.of(new Field("a", ColumnType.Scalar.DATE, true, false)));
        assertThat(contract(ExportFormat.ODCS.export(draft)).dataset(name)).isPresent();
    }
}
