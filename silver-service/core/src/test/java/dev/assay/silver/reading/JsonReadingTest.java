package dev.assay.silver.reading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Acceptance;
import dev.assay.core.Cancellation;
import dev.assay.ingest.bronze.BronzeTables;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonReadingTest {
    private static final String BRONZE = "SELECT _row, sku, amt, _raw FROM bronze.t ORDER BY _row";

    @TempDir
    Path folder;

    private TestLake lake;

    @BeforeEach
    void makeLake() {
        lake = new TestLake(folder)
                .lenient(
                        "name: sku, logicalType: string, required: true",
                        "name: amt, logicalType: number, physicalType: 'DECIMAL(20,2)'");
    }

    /** With apostrophes for quotes. */
    private static String json(String text) {
        return text.replace('\'', '"');
    }

    private Verdict loadLines(String bytes) {
        BronzeTables.Landed file = lake.landed(".jsonl", List.of(json(bytes).getBytes(ISO_8859_1)));
        return lake.promote(lake.append(new BronzeTables.Landed(
                file.batchId(), file.idempotencyKey(), file.landedAt(), file.files(), Feed.HTTP)));
    }

    @Test
    void everyLayoutGivesTheSameRowsWithEveryDigit() {
        String a = json("{'sku': 'Ä,\\'}', 'amt': 12345678901234567.89}");
        String b = json("{'AMT': null, 'Sku': ''}");
        List<byte[]> files = Stream.concat(
                        Stream.of(
                                        a + "\n" + b,
                                        "\ufeff" + a + "\r\n \r\n" + b + "\r\n",
                                        a + "\r" + b + "\r",
                                        "[" + a + "," + b + "]",
                                        ("[\n" + a + ",\n" + b + "\n]\n").replace(", ", ",\n  "),
                                        (a + b).replace("{", "{\n"))
                                .map(text -> text.getBytes(UTF_8)),
                        Stream.of(("\ufeff" + a + "\n" + b).getBytes(UTF_16LE)))
                .toList();

        // The files have the same rows on purpose.
        Order accepting = new Order("run", new Acceptance(List.of("repeatedFile"), "twins"), new Cancellation());
        lake.silver().promote(lake.major, lake.append(lake.landed(files)), accepting);

        assertThat(lake.rows("SELECT sku, amt, count(*) FROM silver.t_v1 GROUP BY ALL ORDER BY sku"))
                .containsExactly("|NULL|7", "Ä,\"}|12345678901234567.89|7");
    }

    @Test
    void eachLineIsOneRowWhateverItHolds() {
        List<String> broken = List.of(
                "%PDF-1",
                "[{'sku': 'A'}]",
                "{'sku': 'A', 'lost': ",
                "{'sku': 'A'} {'sku': 'B'}",
                "{'sku': 'A', 'SKU': 'B'}",
                "{'sku': '\\ud800'}",
                "{'sku': " + "[".repeat(101) + "]".repeat(101) + "}",
                IntStream.rangeClosed(0, 2000)
                        .mapToObj(i -> "'k" + i + "': 1")
                        .collect(Collectors.joining(",", "{", "}")));

        Verdict verdict = loadLines(String.join("\n", broken) + "\n{'sku': '\u00e4'}\n{'sku': 'Z', 'amt': 1e2}\n");

        assertThat(lake.rows("SELECT _raw FROM quarantine.t_v1 ORDER BY _row"))
                .isEqualTo(Stream.concat(broken.stream(), Stream.of("{'sku': '\\xE4'}"))
                        .map(JsonReadingTest::json)
                        .toList());
        assertThat(lake.rows("SELECT _row, sku, amt FROM silver.t_v1")).containsExactly("10|Z|100.00");
        assertThat(verdict.newColumns()).isEmpty();
    }

    @Test
    void aLoneBadRecordIsARejectedRowAndBlocksNothingByItsColumns() {
        assertThat(Stream.of("\u00ff\u00fe!\n", "{'other': 1}\n", "{'amt': 1}\n")
                        .map(this::loadLines))
                .allMatch(verdict -> !verdict.blocked() && verdict.rows().rejected() == 1);
        assertThat(loadLines("{'sku': 'A'}\n").missingColumns()).containsExactly("amt");
    }

    @Test
    void keysMayFirstAppearLate() {
        String late = IntStream.range(0, 9)
                .mapToObj(i -> "{'k" + i + "': {'a': [1.10]}}\n")
                .collect(Collectors.joining());

        assertThat(loadLines("{'sku': 'A'}\n".repeat(1500) + late).newColumns()).hasSize(9);
        assertThat(lake.rows("SELECT count(sku), count(k0), min(k8), max(_row) FROM bronze.t"))
                .containsExactly(json("1500|1|{'a': [1.10]}|1509"));
    }

    @Test
    void aBrokenItemOfAnArrayIsOneRowButACutOffArrayIsRefused() {
        lake.land(json("[{'sku': 'A', 'amt': 1}, 7, {'sku': oops}, [1], {'sku': 'B'}]"), "[ ]");

        assertThat(lake.rows(BRONZE))
                .containsExactly(
                        "1|A|1|NULL",
                        "2|NULL|NULL|7",
                        json("3|NULL|NULL|{'sku': oops}"),
                        "4|NULL|NULL|[1]",
                        "5|B|NULL|NULL");
        assertThatThrownBy(() -> lake.land(json("[{'sku': 'A'},"))).hasMessageContaining("cut off");
    }

    @Test
    void whereAnyJsonMayStandTextKeepsItsQuotes() {
        lake.lenient("name: v, logicalType: object");

        loadLines("{'v': '1'}\n{'v': 1}\n{'v': '[1]'}\n");

        assertThat(lake.rows("SELECT v FROM silver.t_v1 ORDER BY _row")).containsExactly("\"1\"", "1", "[1]");
    }
}
