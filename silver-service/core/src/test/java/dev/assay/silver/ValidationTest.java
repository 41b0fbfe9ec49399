package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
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

    /** Each case is a cell, then " -> " and what silver holds; with no arrow the cell is rejected, for a reason that has what follows " !! ". */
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
                        "9223372036854775808 !! too large",
                        "2.6 !! it has a fraction",
                        "4.00638E+12 !! shortened by a spreadsheet",
                        "1E+12 !! shortened",
                        "1.23457e+06 !! shortened",
                        "1.25e+08 -> 125000000",
                        "4.006381333931E+12 -> 4006381333931",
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
                        "19.995 !! more than 2 decimals",
                        "10000 !! too large",
                        "$103.00 !! `symbol`",
                        "5 kg !! `symbol`",
                        "ships in 3 days !! decimal(6,2)\"",
                        "#DIV/0! !! decimal(6,2)\"",
                        "NaN"),
                column(
                        "number, physicalType: 'DECIMAL(6,2)', customProperties: [{property: symbol, value: $}]",
                        "$103.00 -> 103.00",
                        "-$1,005.5 -> -1005.50",
                        "($5) -> -5.00",
                        "7 $ -> 7.00",
                        "8 -> 8.00",
                        "€5 !! other text beside the number than the `symbol` $",
                        "1$2"),
                column(
                        "number",
                        "0.1 -> 0.1",
                        "-74.93360137939453 -> -74.93360137939453",
                        "1e300 -> 1e+300",
                        "0.10000000000000001 -> 0.1",
                        "9007199254740993 !! more digits than a double keeps",
                        "4.00638E+12 -> 4006380000000.0",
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
                        "9999-12-31 -> 9999-12-31",
                        "2026-02-30 !! no such day",
                        "epoch !! `nullValues`",
                        "infinity",
                        "01-02-03 !! year has two digits",
                        "03/04/2026 !! day or month",
                        "46085 !! excel_serial",
                        "3 Avr 2026 !! give the column a `format`",
                        "2026-08-20 10:00:00 !! time of day"),
                column(
                        "date, logicalTypeOptions: {format: dd.MM.yy}",
                        "01.05.36 -> 2036-05-01",
                        "01.05.37 !! `yearsFrom`",
                        "01.05.75 !! `yearsFrom`"),
                column(
                        "date, logicalTypeOptions: {format: dd-MMM-yy}, customProperties: [{property: yearsFrom, value: 1950}]",
                        "01-MAY-75 -> 1975-05-01",
                        "01-May-49 -> 2049-05-01"),
                column(
                        "date, logicalTypeOptions: {format: excel_serial}",
                        "46085 -> 2026-03-04",
                        "46085.5 !! time of day",
                        "60 !! March 1900"),
                column("date, logicalTypeOptions: {format: epoch_days}", "20516 -> 2026-03-04", "-1 -> 1969-12-31"),
                column(
                        "timestamp, logicalTypeOptions: {format: epoch_millis, defaultTimezone: Asia/Tokyo}",
                        "1772619300000 -> 2026-03-04 10:15:00+00",
                        "1.77262E+12 !! shortened",
                        "1772619300000000 !! its year is not from 1 to 9999 as epoch_millis",
                        "2026-03-04 !! written as epoch_millis"),
                column(
                        "timestamp, logicalTypeOptions: {format: epoch_seconds}",
                        "1772619300.25 -> 2026-03-04 10:15:00.25+00"),
                column(
                        "timestamp, logicalTypeOptions: {format: excel_serial, defaultTimezone: Europe/Berlin}",
                        "46085.42708 -> 2026-03-04 09:15:00+00",
                        "46085,4270833333 -> 2026-03-04 09:15:00+00"),
                column(
                        "time, logicalTypeOptions: {format: epoch_micros}",
                        "36900000000 -> 10:15:00",
                        "-1 !! within a day"),
                column(
                        "date, logicalTypeOptions: {format: dd/MM/yyyy}",
                        "03/04/2026 -> 2026-04-03",
                        "31/02/2026 !! no such day",
                        "2026-04-03 !! written as dd/MM/yyyy"),
                column(
                        "timestamp",
                        "2026-03-01T01:30:00+03:00 -> 2026-02-28 22:30:00+00",
                        "2026-03-01 01:30:00.25 -> 2026-03-01 01:30:00.25+00",
                        "2026-03-01T01:30:00.5+00:00 -> 2026-03-01 01:30:00.5+00",
                        "2026-03-01 01:30:00+00 -> 2026-03-01 01:30:00+00",
                        "2026-03-01T01:30:00+00:30 -> 2026-03-01 01:00:00+00",
                        "2026-03-01T01:30Z -> 2026-03-01 01:30:00+00",
                        "20260304T101500Z -> 2026-03-04 10:15:00+00",
                        "20260304T1115+0100 -> 2026-03-04 10:15:00+00",
                        "Wed, 04 Mar 2026 10:15:00 GMT -> 2026-03-04 10:15:00+00",
                        "Wed, 4 Mar 2026 11:15:00 +0100 (CET) -> 2026-03-04 10:15:00+00",
                        "2026-03-04 10:15:00 +0000 UTC -> 2026-03-04 10:15:00+00",
                        "2026-03-04T11:15:00+01:00[Europe/Paris] -> 2026-03-04 10:15:00+00",
                        "2026-03-04 11:15:00 Europe/Paris -> 2026-03-04 10:15:00+00",
                        "2026-03-04 15:45 UTC+5:30 -> 2026-03-04 10:15:00+00",
                        "Wed Mar 04 2026 11:15:00 GMT+0100 (Central European Standard Time) -> 2026-03-04 10:15:00+00",
                        "Wed Mar  4 10:15:00 UTC 2026 -> 2026-03-04 10:15:00+00",
                        "04/Mar/2026:10:15:00 +0000 -> 2026-03-04 10:15:00+00",
                        "2026-03-04T10:15:00.500000000000Z -> 2026-03-04 10:15:00.5+00",
                        "Thu, 04 Mar 2026 10:15:00 GMT !! another day of the week",
                        "2026-03-04 10:15:00 CST !! `defaultTimezone`",
                        "Wed, 04 Mar 2026 05:15:00 EST -> 2026-03-04 10:15:00+00",
                        "2026-03-04 11:15:00 +0100 CET m=+0.000012 -> 2026-03-04 10:15:00+00",
                        "[04/Mar/2026:03:15:00 -0700] -> 2026-03-04 10:15:00+00",
                        "1772619300000 !! `format`: epoch_days",
                        "10000-01-01 00:00:00 !! its year is not from 1 to 9999",
                        "2026-03-01T01:30:00.1234567Z !! more than six decimals",
                        "2026-03-01T01:30:00.000000000001Z !! more than six decimals",
                        "2026-03-01 24:00:00 !! no such time",
                        "2026-02-30 01:00:00 !! no such day",
                        "01:30:00 !! it has no date"),
                column(
                        "timestamp, logicalTypeOptions: {defaultTimezone: Europe/Berlin}",
                        "2026-07-01 12:00:00 -> 2026-07-01 10:00:00+00",
                        "2026-07-01T12:00:00Z -> 2026-07-01 12:00:00+00",
                        "2026-03-29 02:30:00 !! Europe/Berlin skips",
                        "2026-10-25 02:30:00 !! Europe/Berlin has twice"),
                column(
                        "timestamp, logicalTypeOptions: {format: 'yyyy-MM-dd HH:mm z', defaultTimezone: Asia/Kolkata}",
                        "2026-07-03 15:45 IST -> 2026-07-03 10:15:00+00",
                        "2026-07-03 05:15 EST -> 2026-07-03 10:15:00+00",
                        "2026-07-03 12:15 CEST -> 2026-07-03 10:15:00+00",
                        "2026-07-03 11:15 CET -> 2026-07-03 10:15:00+00",
                        "2026-07-03 10:15 GMT -> 2026-07-03 10:15:00+00",
                        "2026-07-03 10:15 UTC -> 2026-07-03 10:15:00+00",
                        "2026-07-03 11:15 Europe/London -> 2026-07-03 10:15:00+00",
                        "2026-07-03 11:15 BST !! a name that several share"),
                column(
                        "timestamp, logicalTypeOptions: {timezone: false}",
                        "2026-03-01T23:30:00 -> 2026-03-01 23:30:00",
                        "2026-03-01 23:30:00-05:00 !! it has a zone"),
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
                        "no -> NO",
                        " On -> on"),
                column(
                        "string, logicalTypeOptions: {enum: [Ä, mb, MB]}",
                        "ä -> Ä",
                        "A\u0308 -> Ä",
                        "MB -> MB",
                        "Mb !! not one of"),
                column(
                        "object, properties: [{name: at, logicalType: date, logicalTypeOptions: {format: dd.MM.yy}}]",
                        "{\"\"at\"\": \"\"01.05.75\"\"} !! `yearsFrom`"),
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
                        "[1.234] !! x[]: not a decimal(20,2): it has more than 2 decimals",
                        "[NaN] !! x[]: not a decimal",
                        "{}",
                        "[1"));
    }

    /** The cell, and its value if it has one. */
    public static String[] sides(String each) {
        return each.replaceFirst(" !! .*", "").split(" -> ", -1);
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
            String[] sides = sides(each);
            csv.append("\"" + sides[0] + "\",\"" + sides[0] + "\"\n");
            if (sides.length > 1) {
                stored.add(sides[0] + "|" + sides[1]);
            }
        }
        Verdict verdict = lake.load(csv.toString());
        assertThat(lake.rows("SELECT n, x FROM silver.t_v1 ORDER BY _row")).isEqualTo(stored);
        assertThat(verdict.rows().rejected()).isEqualTo(cases.size() - stored.size());
        assertThat(lake.rows("SELECT _reasons FROM quarantine.t_v1 ORDER BY _row"))
                .zipSatisfy(
                        cases.stream().filter(each -> !each.contains(" -> ")).toList(),
                        (reasons, each) -> assertThat(reasons).contains(each.replaceFirst("(?s).*?( !! |\\z)", "")));
    }

    @Test
    void aRejectedRowKeepsItsTextAndEveryReason() {
        TestLake lake = new TestLake(folder)
                .lenient(
                        "name: a, logicalType: string, required: true",
                        "name: b, logicalType: integer, required: true",
                        "name: c, logicalType: string, logicalTypeOptions: {pattern: '^x', maxLength: 2}");
        Verdict verdict = lake.load("a,b,c\nok,1,x\n,n/a,abc\nok,1,x,extra\nok,x,\n");
        assertThat(lake.rows("FROM quarantine.t_v1 ORDER BY _row"))
                .containsExactly(
                        "NULL|n/a|abc|1|2|[\"a: required, but missing\",\"b: not an integer\",\"c: does not match ^x\",\"c: longer than 2\"]|file1.csv|NULL",
                        "NULL|NULL|NULL|1|3|[\"malformed line: too many cells: 4, where the header has 3\"]|file1.csv|ok,1,x,extra",
                        "ok|x|NULL|1|4|[\"b: not an integer\"]|file1.csv|NULL");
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

    @Test
    void aTextKeyThatASpreadsheetShortenedIsRejected() {
        TestLake lake = new TestLake(folder)
                .lenient("name: ean, logicalType: string, primaryKey: true", "name: note, logicalType: string");
        assertThat(lake.load("ean;note\n4.00638E+12;a\n4,00638E+12;b\n12E45;1.5E+12\n")
                        .rejections())
                .singleElement()
                .satisfies(found -> assertThat(found.reason()).contains("shortened"))
                .returns(2L, Rejection::rows);
        assertThat(lake.rows("SELECT ean, note FROM silver.t_v1")).containsExactly("12E45|1.5E+12");
    }

    @Test
    void anExampleShowsWhatCannotBeSeen() {
        TestLake lake =
                new TestLake(folder).lenient("name: state, logicalType: string, logicalTypeOptions: {enum: [paid]}");
        assertThat(lake.load("state\npaid\u200b\n\"new\u00a0\t \"\n")
                        .rejections()
                        .get(0)
                        .evidence())
                .isEqualTo("\"paid\\u200B\", row 1; also \"new\\u00A0\\t \"");
    }

    @Test
    void aBareNanInJsonIsACellLikeAnyOther() {
        TestLake lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("nullValues: [NaN]", "maxRejectedPercent: 50"),
                        "name: id, logicalType: integer",
                        "name: temp, logicalType: number");
        assertThat(lake.load("{\"id\":2,\"temp\":NaN}\n{\"id\":3,\"temp\":-Infinity}\n")
                        .rejections())
                .containsExactly(new Rejection("temp", "not a double", 1, 2, "-Infinity", List.of()));
        assertThat(lake.rows("SELECT id, temp FROM silver.t_v1")).containsExactly("2|NULL");
    }
}
