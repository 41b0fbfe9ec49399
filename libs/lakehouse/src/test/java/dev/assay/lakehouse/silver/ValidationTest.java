package dev.assay.lakehouse.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.lakehouse.TestLake;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

public class ValidationTest {
    @TempDir
    Path folder;

    /** Each case is a cell, then " -> " and what silver holds; with no arrow the cell is rejected. */
    public static Stream<Arguments> cells() {
        return Stream.of(
                column(
                        "integer",
                        "7 -> 7",
                        "1e3 -> 1000",
                        "12.0 -> 12",
                        " +5  -> 5",
                        "007 -> 7",
                        " -> NULL",
                        "9223372036854775807 -> 9223372036854775807",
                        "9223372036854775808",
                        "2.6",
                        "true",
                        "0x1F",
                        "1_000",
                        "1e999",
                        "٣"),
                column(
                        "number, physicalType: 'DECIMAL(6,2)'",
                        "19.900 -> 19.90",
                        "-.5 -> -0.50",
                        "12300e-4 -> 1.23",
                        "9999.99 -> 9999.99",
                        "19.995",
                        "10000",
                        "NaN"),
                column(
                        "number",
                        "0.1 -> 0.1",
                        "-74.93360137939453 -> -74.93360137939453",
                        "1e300 -> 1e+300",
                        "0.10000000000000001 -> 0.1",
                        "9007199254740993",
                        "12345678901234567.89",
                        "1e400",
                        "1e-400",
                        "inf"),
                column("boolean", "TRUE -> true", "no -> false", "1 -> true", "2", "maybe"),
                column(
                        "date",
                        "2026-08-20 -> 2026-08-20",
                        "2026/08/20 -> 2026-08-20",
                        "2026-08-20 00:00:00 -> 2026-08-20",
                        "2026-02-30",
                        "epoch",
                        "infinity",
                        "01-02-03",
                        "03/04/2026",
                        "2026-08-20 10:00:00"),
                column(
                        "date, logicalTypeOptions: {format: dd/MM/yyyy}",
                        "03/04/2026 -> 2026-04-03",
                        "31/02/2026",
                        "2026-04-03"),
                column(
                        "timestamp",
                        "2026-03-01T01:30:00+03:00 -> 2026-02-28 22:30:00+00",
                        "2026-03-01 01:30:00.25 -> 2026-03-01 01:30:00.25+00",
                        "2026-03-01T01:30:00.5+00:00 -> 2026-03-01 01:30:00.5+00",
                        "2026-03-01 01:30:00+00 -> 2026-03-01 01:30:00+00",
                        "2026-03-01T01:30:00+00:30 -> 2026-03-01 01:00:00+00",
                        "2026-03-01T01:30Z -> 2026-03-01 01:30:00+00",
                        "2026-03-01T01:30:00.1234567Z",
                        "2026-03-01 24:00:00",
                        "2026-02-30 01:00:00",
                        "01:30:00"),
                column(
                        "timestamp, logicalTypeOptions: {defaultTimezone: Europe/Berlin}",
                        "2026-07-01 12:00:00 -> 2026-07-01 10:00:00+00",
                        "2026-07-01T12:00:00Z -> 2026-07-01 12:00:00+00",
                        "2026-03-29 02:30:00",
                        "2026-10-25 02:30:00"),
                column(
                        "timestamp, logicalTypeOptions: {timezone: false}",
                        "2026-03-01T23:30:00 -> 2026-03-01 23:30:00",
                        "2026-03-01 23:30:00-05:00"),
                column("time", "9:05 -> 09:05:00", "23:59:59.5 -> 23:59:59.5", "24:00:00", "10:00:00+01:00"),
                column("string", "00420 -> 00420", " a  ->  a ", "null -> null", "NA -> NA", " -> "),
                column("string, logicalTypeOptions: {pattern: '[A-Z]{2}[0-9]{2}'}", "AB12x -> AB12x", "ab12"),
                column("string, logicalTypeOptions: {pattern: '^[a-z]+$'}", "ab -> ab", "ab\n"),
                column("string, logicalTypeOptions: {minLength: 2, maxLength: 3}", "äöü -> äöü", "a", "abcd"),
                column("string, logicalTypeOptions: {format: email}", "a@example.com -> a@example.com", "a"),
                column(
                        "string, logicalTypeOptions: {enum: [SE, NO, on, 010, \"it's\"]}",
                        "NO -> NO",
                        "010 -> 010",
                        "it's -> it's",
                        "10",
                        "no"),
                column(
                        "integer, logicalTypeOptions: {minimum: 1, exclusiveMaximum: 10, multipleOf: 3}",
                        "3 -> 3",
                        "9 -> 9",
                        "0",
                        "12",
                        "4"),
                column("number, logicalTypeOptions: {multipleOf: 0.1}", "0.3 -> 0.3", "0.35"),
                column("date, logicalTypeOptions: {minimum: 2026-01-01}", "2026-01-01 -> 2026-01-01", "2025-12-31"),
                column(
                        "array, items: {logicalType: number, physicalType: 'DECIMAL(20,2)'}, logicalTypeOptions: {maxItems: 2, uniqueItems: true}",
                        "[] -> []",
                        "[1.5, null] -> [1.50,null]",
                        "null -> NULL",
                        "[1, 1.0]",
                        "[1, 2, 3]",
                        "[1.234]",
                        "{}",
                        "[1"));
    }

    private static Arguments column(String type, String... cases) {
        return Arguments.of(type, List.of(cases));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cells")
    void aValueIsStoredExactlyOrRejected(String type, List<String> cases) {
        TestLake lake = new TestLake(folder).lenient("name: n, logicalType: string", "name: x, logicalType: " + type);
        StringBuilder csv = new StringBuilder("n,x\n");
        List<String> stored = new ArrayList<>();
        for (String each : cases) {
            String[] sides = each.split(" -> ", -1);
            csv.append("\"" + sides[0] + "\",\"" + sides[0] + "\"\n");
            if (sides.length > 1) {
                stored.add(sides[0] + "|" + sides[1]);
            }
        }
        Verdict verdict = lake.load(csv.toString());
        assertThat(lake.rows("SELECT n, x FROM silver.t_v1 ORDER BY _row")).isEqualTo(stored);
        assertThat(verdict.rows().rejected()).isEqualTo(cases.size() - stored.size());
    }

    @Test
    void aRejectedRowKeepsItsTextAndEveryReason() {
        TestLake lake = new TestLake(folder)
                .lenient(
                        "name: a, logicalType: string, required: true",
                        "name: b, logicalType: integer, required: true",
                        "name: c, logicalType: string, logicalTypeOptions: {pattern: '^x', maxLength: 2}");
        Verdict verdict = lake.load("a,b,c\nok,1,x\n,n/a,abc\nok,1,x,extra\nok,2.5,\n");
        assertThat(lake.rows("FROM quarantine.t_v1 ORDER BY _row"))
                .containsExactly(
                        "NULL|n/a|abc|1|2|[\"a: required, but missing\",\"b: not an integer\",\"c: does not match ^x\",\"c: longer than 2\"]|file1.csv|NULL",
                        "NULL|NULL|NULL|1|3|[\"malformed line: broken quotes, more or fewer cells than the header, or no valid JSON object\"]|file1.csv|ok,1,x,extra",
                        "ok|2.5|NULL|1|4|[\"b: not an integer\"]|file1.csv|NULL");
        assertThat(verdict.rejections())
                .first()
                .isEqualTo(new Rejection("b", "not an integer", 2, 2, "n/a", List.of()));
    }

    @Test
    void nestedRulesNameTheirPathAndNumbersKeepTheirDigits() {
        TestLake lake = new TestLake(folder).lenient("""
                        name: address, logicalType: object, properties: [{name: zip, logicalType: string, required: true}, \
                        {name: amt, logicalType: number, physicalType: 'DECIMAL(20,2)'}, {name: seen, logicalType: timestamp}, \
                        {name: tags, logicalType: array, items: {logicalType: string, logicalTypeOptions: {maxLength: 2}}}]""");
        lake.load("""
                address
                "{""zip"": 10, ""amt"": 12345678901234567.89, ""seen"": ""2026-03-01T01:30:00+03:00"", ""tags"": [""a""]}"
                {}
                "{""zip"": {}, ""tags"": [""a"", ""abc""]}"
                ""
                """);
        assertThat(lake.rows(
                        "SELECT address.zip, address.amt, address.seen, address.tags FROM silver.t_v1 ORDER BY _row"))
                .containsExactly("10|12345678901234567.89|2026-02-28 22:30:00+00|[\"a\"]", "NULL|NULL|NULL|NULL");
        assertThat(lake.rows("SELECT _reasons FROM quarantine.t_v1 ORDER BY _row"))
                .containsExactly(
                        "[\"address.zip: required, but missing\"]",
                        "[\"address.zip: not text\",\"address.tags[]: longer than 2\"]");
    }

    @Test
    void namesValuesNullsAndDefaultsAreMappedBeforeTheRules() {
        TestLake lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("nullValues: [N/A]"),
                        """
                        name: state, logicalType: string, required: true, logicalTypeOptions: {enum: [new, paid]}, \
                        customProperties: [{property: sourceName, value: Status}, {property: sourceValues, value: {open: new}}]""",
                        "name: n, logicalType: integer, required: true, customProperties: [{property: default, value: 1}]");
        assertThat(lake.load("STATUS,n\nopen,N/A\npaid,2\n", "state\nnew\n")
                        .rows()
                        .inserted())
                .isEqualTo(3);
        assertThat(lake.rows("FROM silver.t_v1 ORDER BY _row")).containsExactly("new|1|1|1", "paid|2|1|2", "new|1|1|3");
    }

    @Test
    void aBatchOverItsBudgetIsHeldAndOneAtItsBudgetIsNot() {
        TestLake lake = new TestLake(folder)
                .contract("1.0.0", List.of("maxRejectedPercent: 50"), "name: n, logicalType: integer");
        assertThat(lake.load("n\n1\nx\n").blocked()).isFalse();
        Verdict blocked = lake.load("n\n2\nx\ny\n");
        assertThat(blocked.blockedBecause()).isEqualTo("2 of 3 rows (66.7%) break contract 1.0.0; the limit is 50%");
        assertThat(blocked.rows()).isEqualTo(new RowCounts(3, 0, 0, 0, 0, 0, 2, 0, 1, 0));
        assertThat(lake.load("n\n3\n").blocked()).isFalse();
        assertThat(lake.rows("SELECT n FROM silver.t_v1 ORDER BY n")).containsExactly("1", "3");
        assertThat(lake.rows("SELECT (SELECT count(*) FROM bronze.t), count(*) FROM quarantine.t_v1"))
                .containsExactly("6|3");
    }

    @Test
    void aBatchIsBlockedOnItsColumnsOrOnAColumnThatSaysSo() {
        TestLake lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("maxRejectedPercent: 100", "onNewColumn: block"),
                        "name: amount, logicalType: integer, required: true, customProperties: [{property: onViolation, value: block}]",
                        "name: note, logicalType: string");
        assertThat(lake.load("amuont,note\n1,a\n").blockedBecause())
                .contains("required column amount", "If amuont is amount");
        assertThat(lake.load("amount,colour\n1,a\n").blockedBecause()).contains("colour", "onNewColumn");
        assertThat(lake.load("amount\nx\n").blockedBecause()).contains("amount", "onViolation");
        assertThat(lake.load("amount\n1\n").missingColumns()).containsExactly("note");
        assertThat(lake.rows("FROM silver.t_v1")).containsExactly("1|NULL|4|1");
    }

    @Test
    void personalValuesAreNoExamples() {
        TestLake lake = new TestLake(folder)
                .lenient("name: phone, logicalType: integer, customProperties: [{property: pii, value: true}]");
        assertThat(lake.load("phone\n555-0100\n").rejections())
                .containsExactly(new Rejection("phone", "not an integer", 1, 1, null, List.of()));
    }
}
