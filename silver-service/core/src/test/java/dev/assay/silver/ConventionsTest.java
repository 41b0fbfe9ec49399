package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Verdict;
import dev.assay.ingest.bronze.Workbooks;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConventionsTest {
    private static final String MONEY = "number, physicalType: 'DECIMAL(12,2)'";

    @TempDir
    Path folder;

    /** A row that is rejected for doubt shows as "?", and one that is not of its type as "!". */
    private static String outcomes(TestLake lake) {
        return String.join(" ", lake.rows("""
                SELECT outcome FROM (
                    SELECT _batch_id, _row, x::VARCHAR AS outcome FROM silver.t_v1 UNION ALL
                    SELECT _batch_id, _row, if(regexp_matches(_reasons[1], '`decimalSeparator`|day or month'), '?', '!') FROM quarantine.t_v1)
                ORDER BY _batch_id, _row"""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            money   | 12,5 ~ 1.234 ~ 1.234.567,89 ~ 7 ~ ,5 ~ 1,234 | 12.50 1234.00 1234567.89 7.00 0.50 ! | decimal comma in x
            money   | 12.5 ~ 1,234 ~ 12,34,567.89 ~ 1.200 ~ 19.995 | 12.50 1234.00 1234567.89 1.20 ! | commas between thousands in x
            money   | 1 234.5 ~ 1'234 ~ (5.25) ~ 5- ~ −5 ~ (-5) ~ 12 34 ~ $5 | 1234.50 1234.00 -5.25 -5.00 -5.00 ! ! ! |
            money   | 1.200 ~ 1,200 ~ 350                        | ? ? 350.00 |
            money   | 12.5 ~ 12,5 ~ 1.200 ~ 3                    | 12.50 ? ? 3.00 |
            integer | 1.000 ~ 2.500 ~ 1,000 ~ 7                  | ? ? ? 7 |
            integer | 1.000 ~ 1.234.567                          | 1000 1234567 | points between thousands in x
            integer | 1,000 ~ 1,234,567 ~ 1,23                   | 1000 1234567 ! | commas between thousands in x
            number  | 1.234 ~ 5                                  | 1.234 5.0 |
            number  | 1,234 ~ 5                                  | ? 5.0 |
            number  | 1.234 ~ 0,125 ~ 1,5E3                      | 1234.0 0.125 1500.0 | decimal comma in x
            date    | 03/04/2026 ~ 4/4/2026 ~ 2026-04-03         | ? 2026-04-04 2026-04-03 |
            date    | 03/04/2026 ~ 20.8.2026 ~ 31/02/2026        | 2026-04-03 2026-08-20 ! | day before month in x
            date    | 03/04/2026 ~ 8/20/2026 ~ 03/04/26          | 2026-03-04 2026-08-20 ! | month before day in x
            date    | 03/04/2026 ~ 20/08/2026 ~ 08/20/2026       | ? ? ? |
            date    | 3 Apr 2026 ~ April 3, 2026 ~ 03-APR-2026 ~ 20260403 ~ 3 Avr 2026 | 2026-04-03 2026-04-03 2026-04-03 2026-04-03 ! |
            date    | 20-08-2026 ~ 20-08/2026 ~ 20-08-20260 ~ 2026-04-03 | 2026-08-20 ! ! 2026-04-03 | day before month in x
            time    | 12:05 AM ~ 1:05:09 pm ~ 13:05 PM           | 00:05:00 13:05:09 ! |
            """)
    void aColumnIsReadOneWayOrNotAtAll(String type, String cells, String expected, @Nullable String detected) {
        TestLake lake = new TestLake(folder).lenient("name: x, logicalType: " + (type.equals("money") ? MONEY : type));

        Verdict verdict = lake.load("x\n\"" + cells.replace(" ~ ", "\"\n\"") + "\"\n");

        assertThat(outcomes(lake)).isEqualTo(expected);
        assertThat(verdict.conventions()).isEqualTo(Stream.ofNullable(detected).toList());
    }

    @Test
    void aSlipOfTheFingerDecidesNothing() {
        TestLake lake = new TestLake(folder).lenient("name: x, logicalType: number");

        assertThat(lake.load("x;y\n" + "1.234;\n".repeat(11) + "1,5;\n").rows().inserted())
                .isZero();
        assertThat(lake.load("x;y\n" + "1.25;\n".repeat(10) + "1.234;\n1,5;\n")
                        .rows()
                        .rejected())
                .isOne();
        assertThat(lake.rows("SELECT DISTINCT x FROM silver.t_v1 ORDER BY x")).containsExactly("1.234", "1.25");
    }

    @Test
    void theOtherNumbersDecideForAColumnWithNoClueUnlessItMayStandApart() {
        TestLake lake = new TestLake(folder)
                .lenient(
                        "name: x, logicalType: integer",
                        "name: price, logicalType: " + MONEY,
                        "name: lat, logicalType: number");

        lake.load("x;price;lat\n1.000;2,5;\n");
        lake.load("x;price;lat\n1,000;3.5;\n");
        lake.load("x;price;lat\n1;2,5;52.123\n");

        assertThat(outcomes(lake)).isEqualTo("1000 1000 ?");
    }

    @Test
    void theContractDecidesButNotForWhatAFileOrAMappingHasTyped() {
        TestLake lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("maxRejectedPercent: 100", "decimalSeparator: ','"),
                        "name: x, logicalType: number, customProperties: [{property: sourceValues, value: {some: '1.125'}}]",
                        "name: day, logicalType: date, logicalTypeOptions: {format: dd/MM/yyyy}");

        lake.load("x;day\n1.234;03/04/2026\n12.5;\nsome;\n", "[{\"x\": 1.234}, {\"x\": \"1.234\"}]");
        lake.promote(lake.append(lake.landed(List.of(new Workbooks()
                .sheet(
                        "S",
                        Workbooks.texts("x", "day"),
                        Workbooks.row(Workbooks.number(1.234, 0), Workbooks.number(46115, Workbooks.DATE)),
                        Workbooks.texts("1,234", "03/04/2026"))
                .bytes()))));

        assertThat(outcomes(lake)).isEqualTo("1234.0 ? 1.125 1.234 1234.0 1.234 1.234");
        assertThat(lake.rows("SELECT day, count(*) FROM silver.t_v1 WHERE day IS NOT NULL GROUP BY day"))
                .containsExactly("2026-04-03|3");
    }

    @Test
    void eachBatchKeepsItsOwnConventionWhenItIsReadAgainAmongOthers() {
        String[] columns = {
            "name: id, logicalType: integer, primaryKey: true",
            "name: x, logicalType: number",
            "name: day, logicalType: date"
        };
        TestLake lake =
                new TestLake(folder).contract("1.0.0", List.of("maxRejectedPercent: 100", "history: true"), columns);
        BronzeBatch early = lake.land("id;x;day\n3;7;\n");
        lake.load("id;x;day\n1;1.234;\n2;;03/04/2026\n");
        lake.load("id;x;day\n3;1.234;03/04/2026\n4;0,5;20/08/2026\n");
        lake.load("id;x;day\n5;1,234;03/04/2026\n6;0.5;08/20/2026\n");
        // Out of turn, so key 3 alone is read again, without the row that settles its batch.
        lake.promote(early);
        String stored = "SELECT id, x, day FROM silver.t_v1 ORDER BY id";
        List<String> expected = List.of(
                "1|1.234|NULL", "3|1234.0|2026-04-03", "4|0.5|2026-08-20", "5|1234.0|2026-03-04", "6|0.5|2026-08-20");
        assertThat(lake.rows(stored)).isEqualTo(expected);
        assertThat(lake.rows("SELECT x FROM silver.t_history_v1 WHERE id = 3 ORDER BY _batch_id"))
                .containsExactly("7.0", "1234.0");

        assertThat(lake.silver().rebuild(lake.major, Order.plain("rebuild"))).isPresent();

        assertThat(lake.rows(stored)).isEqualTo(expected);
    }

    @Test
    void namingTheSeparatorLaterAdmitsTheRowsThatWereInDoubt() {
        String column = "name: x, logicalType: integer";
        TestLake lake = new TestLake(folder).lenient(column);
        lake.load("x\n1.000\n7\n");

        lake.contract("1.1.0", List.of("decimalSeparator: ','"), column).load("x\n8\n");

        assertThat(outcomes(lake)).isEqualTo("1000 7 8");
    }
}
