package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.core.Cancellation;
import dev.assay.ingest.bronze.BronzeTables;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of ordinary mishaps share. All settings are the defaults unless a test names one. */
abstract class Mishaps {
    static final String ID = "name: id, logicalType: string, primaryKey: true";
    static final String REF = "name: ref, logicalType: string";
    static final String AMOUNT = "name: amount, logicalType: number, physicalType: 'decimal(12,2)'";

    TestLake lake;

    @BeforeEach
    void openLake(@TempDir Path folder) {
        lake = new TestLake(folder);
    }

    void contract(String... columns) {
        lake.contract("1.0.0", List.of(), columns);
    }

    /** A header, and a line for each number from the first to the last. */
    static String csv(String header, int first, int last, IntFunction<String> line) {
        return IntStream.rangeClosed(first, last).mapToObj(line).collect(Collectors.joining("\n", header + "\n", "\n"));
    }

    String sum() {
        return lake.rows("SELECT sum(amount) FROM silver.t_v1").get(0);
    }

    Verdict published(String... files) {
        Verdict verdict = lake.load(files);
        assertThat(verdict.blockedBecause()).isNull();
        return verdict;
    }

    void quietlyPublished(String... files) {
        assertThat(published(files).checks()).isEmpty();
    }

    BronzeBatch landed(Feed feed, String extension, String text) {
        BronzeTables.Landed file = lake.landed(extension, List.of(text.getBytes(StandardCharsets.UTF_8)));
        return lake.append(
                new BronzeTables.Landed(file.batchId(), file.idempotencyKey(), file.landedAt(), file.files(), feed));
    }

    Verdict accept(BronzeBatch batch, String stop) {
        Order order = new Order("accepting", new Acceptance(List.of(stop), "it is right"), new Cancellation());
        return lake.silver().retry(lake.major, batch, order);
    }

    static List<String> stops(Verdict verdict) {
        return verdict.checks().stream()
                .filter(Check::blocks)
                .map(Check::name)
                .distinct()
                .toList();
    }
}
