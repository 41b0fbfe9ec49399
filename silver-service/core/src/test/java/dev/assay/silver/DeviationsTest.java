package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.formats.values.TextOrder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a batch's rows would lose or change without breaking a rule is told. */
class DeviationsTest {
    private static final String ORDER = """
            name: sale, logicalType: object, properties: [{name: zip, logicalType: string}, \
            {name: lines, logicalType: array, items: {logicalType: object, properties: [{name: sku, logicalType: string}]}}]""";
    private static final String WIDER = """
            {"sale": {"ZIP": "1", "city": "x", "lines": [{"sku": "a"}, {"sku": "b", "size": 2}]}}
            """;

    @TempDir
    Path folder;

    @Test
    void anUndeclaredNestedFieldIsDriftLikeAColumn() {
        TestLake lake = new TestLake(folder).lenient(ORDER);
        assertThat(lake.load("{\"sale\": {\"zip\": \"1\"}}\n").newColumns()).isEmpty();
        assertThat(lake.load(WIDER).newColumns()).containsExactly("sale.city", "sale.lines[].size");

        lake.contract("1.1.0", List.of("onNewColumn: block"), ORDER);
        assertThat(lake.load(WIDER.replace("\"1\"", "\"2\"")).blockedBecause()).contains("sale.city", "onNewColumn");
    }

    @Test
    void noFieldIsNamedWhereItsNameMayBePersonal() {
        TestLake lake = new TestLake(folder)
                .lenient(ORDER, "name: mail, logicalType: string, customProperties: [{property: pii, value: true}]");
        assertThat(lake.load(WIDER).newColumns()).containsExactly("sale.*", "sale.lines[].*");
    }

    @Test
    void aListedValueInAnotherSpellingIsReadAndTold() {
        String listed = "logicalType: string, logicalTypeOptions: {enum: [paid, open]}";
        TestLake lake = new TestLake(folder)
                .lenient("name: state, " + listed, "name: was, logicalType: array, items: {" + listed + "}");
        assertThat(lake.load("state,was\npaid,\n").checks()).isEmpty();

        Verdict verdict = lake.load("state,was\nPaid,\npaid ,\"[\"\"OPEN\"\"]\"\nopen,\n");

        assertThat(lake.rows("SELECT state, was FROM silver.t_v1 WHERE _batch_id = 2 ORDER BY _row"))
                .containsExactly("paid|NULL", "paid|[\"open\"]", "open|NULL");
        assertThat(verdict.blocked()).isFalse();
        assertThat(verdict.checks())
                .singleElement()
                .returns(Check.RESPELT_VALUES, Check::name)
                .extracting(Check::detail)
                .asString()
                .contains("2 in state", "\"Paid\" as paid", "1 in was[]");
    }

    @ParameterizedTest
    @CsvSource({"9, 10", "28/02/2026, 01/03/2026"})
    void aTextSequenceThatWouldLetTheOlderWinBlocksTheBatch(String older, String newer) {
        TestLake lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("sequenceBy: seq"),
                        "name: id, logicalType: integer, primaryKey: true",
                        "name: seq, logicalType: string");
        assertThat(lake.load("id,seq\n1," + older + "\n2," + newer + "\n").blocked())
                .isFalse();
        assertThat(lake.load("id,seq\n1," + newer + "\n").blockedBecause()).contains("sequenceBy names seq", "1 key");
        assertThat(lake.load("id,seq\n3," + older + "\n3," + newer + "\n").blocked())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            10,                        9,                         true
            -1,                        -2,                        true
            v1.10,                     v1.9,                      true
            1.10.0,                    1.9.0,                     true
            0/1000000,                 0/FFFFFF,                  true
            01/03/2026,                28/02/2026,                true
            1 Apr 2026,                3 Mar 2026,                true
            10:00,                     9:00,                      true
            2026-03-04T10:00:00Z,      2026-03-04T10:30:00+01:00, true
            2026-03-04T10:00:00.5Z,    2026-03-04T10:00:00Z,      true
            01/02/26,                  12/31/25,                  true
            02-JAN-26,                 31-DEC-25,                 true
            01.03.26,                  28.02.26,                  true
            Dec 2026,                  Nov 2026,                  true
            01/2026,                   12/2025,                   true
            1.10,                      1.9,                       true
            1.2.10,                    1.3.10,                    false
            2026-01,                   2026-02,                   false
            0009,                      0010,                      false
            1772619300,                1772619301,                false
            2026-03-04T10:00:00.5Z,    2026-03-04T10:00:01Z,      false
            2026-03-04,                2026-03-04 10:00:00,       false
            01HZX9A3,                  01HZXA12,                  false
            10,                        9F,                        false
            0/16B3748,                 0/16B3A10,                 false
            binlog.000009:0000456,     binlog.000010:0000004,     false
            draft,                     final,                     false
            """)
    void textOrderIsInDoubtOnlyWhereItContradictsTheMeaning(String first, String second, boolean misleads) {
        assertThat(first).isLessThan(second);
        assertThat(TextOrder.misleads(first, second)).isEqualTo(misleads);
    }
}
