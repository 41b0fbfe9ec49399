package dev.assay.maintenance;

import static dev.assay.storage.LocalFileIO.pathOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.maintenance.Verification;
import dev.assay.api.maintenance.Verification.Status;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.core.Cancellation;
import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import dev.assay.engine.Select;
import dev.assay.models.ModelVerifier;
import dev.assay.models.Rollbacks;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyTest {
    private static final TableName SILVER = TableName.parse("silver.t_v1");
    private static final String TOTAL = "SELECT sum(x) AS total, count(*) AS n FROM silver.t_v1";

    @TempDir
    Path folder;

    private TestLake lake;

    @BeforeEach
    void load() {
        lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("maxRejectedPercent: 50", "history: true"),
                        "name: id, logicalType: integer, primaryKey: true",
                        "name: x, logicalType: number, physicalType: double");
        lake.load("id,x\n1,0.1\n2,0.2\n3,bad\n");
        lake.load("id,x\n2,0.7\n4,0.3\n");
    }

    @Test
    void soundTablesPassAndStayAsTheyWere() throws IOException {
        assertThat(lake.load("id,x\n5,bad\n").blocked()).isTrue();
        lake.silver().revert(lake.major, 2, Order.plain("revert"));
        lake.load("id,x\n1,9\n");
        lake.silver().tidy(lake.major, Cleanup.before(Instant.now()), Order.plain("tidy"));
        List<Path> before = files();

        assertThat(silver()).hasSize(6).allMatch(found -> found.status() == Status.OK);
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void batchesThatRetentionHasRemovedAreNotMissed() {
        lake.silver().expire(lake.major, 1, Order.plain("expire"));
        lake.bronze().tidy(TableName.bronze("t"), 1, Cleanup.before(Instant.now()), new Cancellation());

        assertThat(silver()).hasSize(6).allMatch(found -> found.status() == Status.OK);
    }

    @Test
    void aChangedRowIsCountedAndARebuildMendsIt() {
        tamper(SILVER, "SELECT * REPLACE (if(id = 2, 4711.5, x) AS x) FROM silver.t_v1");

        assertThat(silver()).filteredOn(Verification::failed).singleElement().satisfies(found -> {
            assertThat(found.detail())
                    .isEqualTo("it lacks 1 row that a rebuild has, and has 1 row that a rebuild has not (in x)");
            assertThat(found.mend()).isEqualTo("assay rebuild silver.t_v1");
        });
        lake.silver().rebuild(lake.major, Order.plain("mend"));
        assertThat(silver()).noneMatch(Verification::failed);
    }

    @Test
    void aDoubledRowOfHistoryAndALostRejectAreFound() {
        tamper(TableName.history("t", 1), "FROM silver.t_history_v1 UNION ALL FROM silver.t_history_v1 WHERE id = 1");
        tamper(lake.major.quarantine(), "FROM quarantine.t_v1 WHERE false");

        assertThat(silver())
                .filteredOn(Verification::failed)
                .map(found -> found.table().toString())
                .containsExactly("silver.t_history_v1", "quarantine.t_v1");
    }

    @Test
    void aFileWithOverwrittenPagesIsFoundAlthoughItsSizeAndFooterAreRight() throws IOException {
        Path file = pathOf(lake.lake.get(TableName.bronze("t")).files().data().get(0));
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, 4, 60, (byte) -1);
        Files.write(file, bytes);

        assertThat(silver()).filteredOn(Verification::failed).singleElement().satisfies(found -> {
            assertThat(found.detail()).contains(file.toString());
            assertThat(found.mend()).isEqualTo("assay rebuild bronze.t");
        });
    }

    @Test
    void theLastDigitsOfASumMayDifferButNoMore() {
        Model model = built(TOTAL, "");
        tamper(model.table(), "SELECT total * (1 + 1e-13) AS total, n FROM gold.m");
        assertThat(rows(model).status()).isEqualTo(Status.OK);

        tamper(model.table(), "SELECT total + 0.001 AS total, n FROM gold.m");
        assertThat(rows(model).status()).isEqualTo(Status.DIFFERS);
        assertThat(rows(model).detail()).endsWith("(in total)");
    }

    @Test
    void rowsThatAreJudgedOtherwiseNowAreCountedByVerifyAndByRebuild() {
        tamper(lake.major.quarantine(), "SELECT * REPLACE (1::BIGINT AS _row) FROM quarantine.t_v1");
        assertThat(silver()).anyMatch(found -> found.status() == Status.DIFFERS);

        assertThat(lake.silver().rebuild(lake.major, Order.plain("first")).toString())
                .contains("1 went into the quarantine, and 1 came out of it");
        assertThat(lake.silver().rebuild(lake.major, Order.plain("second")).toString())
                .doesNotContain("movedRows");
    }

    @Test
    void aModelIsBehindOnlyIfItIsMeantToFollow() {
        Model model = built(TOTAL, "");
        lake.load("id,x\n9,5\n");
        assertThat(rows(model).status()).isEqualTo(Status.BEHIND);

        lake.build(model);
        assertThat(rows(model).status()).isEqualTo(Status.OK);
        new Rollbacks(lake.lake, lake.engine)
                .rollBack(new RollbackRequest(model.table(), 1, null, null), "back", new Cancellation());
        assertThat(rows(model).status()).isEqualTo(Status.OK);
    }

    @Test
    void aScheduledModelIsHeldAgainstTheVersionsThatItRead() {
        Model model = built(TOTAL, "schedule: '0 3 * * *'");
        lake.load("id,x\n9,5\n");
        assertThat(rows(model).status()).isEqualTo(Status.OK);

        lake.silver().tidy(lake.major, Cleanup.before(Instant.now().plusSeconds(86_400)), Order.plain("tidy"));
        assertThat(rows(model).detail()).contains("no longer kept");
    }

    @Test
    void aModelThatItsChecksHaveBlockedIsNotBehind() {
        Model model = lake.model("gold.m", "SELECT x FROM silver.t_v1", "", "x: {type: double, unique: true}");
        lake.build(model);
        lake.load("id,x\n9,0.7\n");
        assertThat(lake.build(model).status()).isEqualTo(ModelOutcome.Status.BLOCKED);

        assertThat(rows(model).status()).isEqualTo(Status.OK);
    }

    /** As after an upgrade that gives one of its expressions another type. */
    @Test
    void sqlThatNoLongerRunsOnWhatItWasBuiltFromDiffers() {
        built(TOTAL, "");
        String sql = "SELECT 'some text' AS total, count(*) AS n FROM silver.t_v1";
        Model model = lake.model("gold.m", sql, "", "total: double, n: long");
        tamper(model.table(), "FROM gold.m", Map.of(Stamp.SQL_SHA256, Sha256.of(sql)));

        assertThat(rows(model).status()).isEqualTo(Status.DIFFERS);
        assertThat(rows(model).detail()).startsWith("its SQL fails now");
    }

    @Test
    void sqlThatReadsTheClockIsSkipped() {
        assertThat(rows(built("SELECT epoch(now()) AS total, 1::BIGINT AS n FROM silver.t_v1", ""))
                        .detail())
                .contains("clock");
    }

    @Test
    void aColumnThatDependsOnTheOrderOfRowsIsLeftOutAndTheOthersAreNot() {
        Model model = built("SELECT first(x) AS total, count(*) AS n FROM silver.t_v1", "");
        // No row's value, since the rebuild may meet any row first.
        tamper(model.table(), "SELECT 5::DOUBLE AS total, n FROM gold.m");
        assertThat(rows(model).detail()).startsWith("it is equal but for total,");

        tamper(model.table(), "SELECT total, n + 1 AS n FROM gold.m");
        assertThat(rows(model).status()).isEqualTo(Status.DIFFERS);
    }

    private List<Verification> silver() {
        return lake.silver().verify(lake.major, Order.plain("verify"));
    }

    private Model built(String sql, String settings) {
        Model model = lake.model("gold.m", sql, settings, "total: double, n: long");
        assertThat(lake.build(model).status()).isEqualTo(ModelOutcome.Status.BUILT);
        return model;
    }

    private Verification rows(Model model) {
        return new ModelVerifier(lake.lake, lake.engine, lake.settings, new Cancellation())
                .verify(model)
                .get(1);
    }

    /** Gives the table other rows under the same stamps, as a fault in a merge or an increment would. */
    private void tamper(TableName table, String sql) {
        tamper(table, sql, Map.of());
    }

    private void tamper(TableName table, String sql, Map<Stamp, String> otherStamps) {
        TableVersion now = lake.lake.get(table);
        Map<Stamp, String> stamps = new EnumMap<>(Stamp.class);
        for (Stamp stamp : Stamp.values()) {
            now.ofSnapshot(stamp).ifPresent(value -> stamps.put(stamp, value));
        }
        stamps.putAll(otherStamps);
        try (TableTransaction transaction = lake.lake.begin(table)) {
            lake.engine.stageModel(Select.of(sql, Map.of(table, now.files())), transaction, new Cancellation());
            transaction.replaceAllRows();
            transaction.publish(stamps);
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
