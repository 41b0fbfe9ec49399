package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Recomputed;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.privacy.Identifiers;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import dev.assay.storage.LocalFileIO;
import dev.assay.stored.BuildFormats;
import dev.assay.tables.Stamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IncrementalTest {
    private static final String HEADER = "id,sold_at,shop,amount,op\n";
    private static final String DAILY = "SELECT sold_at::DATE AS day, sum(amount) AS total FROM silver.t_v1 GROUP BY 1";
    private static final TableName TABLE = TableName.parse("gold.m");

    @TempDir
    Path folder;

    private TestLake lake;

    @BeforeEach
    void makeLake() {
        lake = new TestLake(folder);
        lake.dataset("shops")
                .lenient("name: shop, logicalType: string, primaryKey: true", "name: region, logicalType: string");
        lake.load("shop,region\na,north\nb,south\n");
        lake.dataset("t");
        sales();
    }

    @Test
    void aLateSaleAndAMovedSaleRecomputeTheirDaysAndNoOthers() {
        Model daily = model("gold.m", DAILY, "day");
        lake.load(HEADER + "1,2026-05-02T10:00:00Z,a,10,\n9,2026-05-09T10:00:00Z,a,90,\n");
        assertThat(build(daily).because()).isEqualTo("this is its first build");
        List<String> files = lake.lake.get(TABLE).files().data();

        lake.load(HEADER + "2,2026-05-01T10:00:00Z,a,5,\n");
        assertThat(build(daily).partitions()).containsExactly("day=2026-05-01");
        assertThat(lake.lake.get(TABLE).files().data()).containsAll(files).hasSize(3);

        lake.load(HEADER + "1,2026-05-03T10:00:00Z,a,10,\n");
        assertThat(build(daily).partitions()).containsExactly("day=2026-05-02", "day=2026-05-03");
        assertThat(lake.rows("FROM gold.m ORDER BY day"))
                .containsExactly("2026-05-01|5", "2026-05-03|10", "2026-05-09|90");

        // Two batches since the last build, the first undone by the second.
        lake.load(HEADER + "2,,a,5,\n");
        lake.load(HEADER + "2,,a,5,D\n");
        assertThat(build(daily)).isEqualTo(Recomputed.of(0, 1, List.of("day=2026-05-01")));

        lake.load(HEADER + "9,2026-05-09T10:00:00Z,a,90,\n");
        assertThat(build(daily)).isEqualTo(Recomputed.of(0, 0, List.of()));
        assertThat(lake.build(daily).status()).isEqualTo(ModelOutcome.Status.CURRENT);
    }

    @Test
    void aModelWithNoSettingIsIncrementalOnceThatPaysAndAWholeBuildBreaksNoChain() {
        lake.build("gold.shops", "SELECT shop, region FROM silver.shops_v1 ORDER BY shop LIMIT 5");
        String sql = "SELECT id, region FROM silver.t_v1 LEFT JOIN gold.shops USING (shop)";
        lake.load(HEADER + "1,,a,10,\n");
        lake.build("gold.m", sql);
        lake.load(HEADER + "2,,a,10,\n");
        assertThat(lake.build("gold.m", sql).recomputed().because()).isEqualTo("that is quicker for so few rows");
        lake.load(
                IntStream.range(3, 12_000).mapToObj(id -> id + ",,b,1,\n").collect(Collectors.joining("", HEADER, "")));
        assertThat(lake.build("gold.m", sql).recomputed().because()).contains("most of its inputs' rows");

        lake.dataset("shops").load("shop,region\na,west\n");
        lake.build("gold.shops", "SELECT shop, region FROM silver.shops_v1 ORDER BY shop LIMIT 5");

        assertThat(lake.build("gold.m", sql).recomputed()).isEqualTo(Recomputed.of(2, 2, List.of()));
        assertThat(lake.rows("SELECT region, count(*) FROM gold.m GROUP BY 1 ORDER BY 1"))
                .containsExactly("south|11997", "west|2");
    }

    @Test
    void oneOfSeveralEqualRowsGoesWhateverItsColumns() {
        Model model = model(
                "gold.m",
                "SELECT shop, [amount // 10] AS l, {m: MAP {'k': shop}} AS s, 'nan'::DOUBLE AS x, 1 AS _file FROM silver.t_v1",
                "shop");
        lake.load(HEADER + "1,,a,3,\n2,,a,3,\n3,,a,3,\n4,,,3,\n");
        build(model);

        lake.load(HEADER + "1,,a,3,D\n2,,a,10,\n4,,,4,\n");

        assertThat(build(model)).isEqualTo(Recomputed.of(1, 2, List.of("shop=a")));
    }

    @Test
    void smallFilesDoNotAddUp() {
        Model daily = lake.model("gold.m", DAILY, "materialized: incremental", "day: date");
        for (int amount = 0; amount < 16; amount++) {
            lake.load(HEADER + "1,2026-05-01T10:00:00Z,a," + amount + ",\n");
            lake.build(daily);
        }

        assertThat(lake.lake.get(TABLE).fileCount()).isLessThan(16);
        assertThat(lake.rows("FROM gold.m")).containsExactly("2026-05-01|15");
    }

    @Test
    void aLostFileOfItsOwnOrAStruckVersionMeansAWholeBuild() throws IOException {
        Model daily = lake.model("gold.m", DAILY, "materialized: incremental", "day: date");
        lake.load(HEADER + "1,2026-01-01T10:00:00Z,a,10,\n");
        build(daily);
        Files.delete(LocalFileIO.pathOf(lake.lake.get(TABLE).files().data().get(0)));
        lake.load(HEADER + "2,2026-05-01T10:00:00Z,a,5,\n");
        assertThat(build(daily).because()).contains("could not be followed");

        new StandingModel(lake.lake, lake.engine, Identifiers.of("customer", "salt", List.of("c1")), new Cancellation())
                .erase(TABLE);
        lake.load(HEADER + "3,2026-05-01T10:00:00Z,a,5,\n");
        assertThat(build(daily).because()).contains("by an erasure");
    }

    @Test
    void rulesAboutSingleRowsReadOnlyNewRowsUnlessAnOldOneBreaksThem() {
        Model model = lake.model(
                "gold.m",
                "SELECT id, amount FROM silver.t_v1",
                "materialized: incremental",
                "id: long, amount: {type: long, required:  true}");
        lake.load(HEADER + "1,,a,10,\n");
        build(model);
        assertThat(lake.lake.get(TABLE).ofSnapshot(Stamp.RULES_KEPT).map(BuildFormats.RULES_KEPT::read))
                .contains(List.of("*"));

        lake.load(HEADER + "2,,a,,\n");
        assertThat(lake.build(model).status()).isEqualTo(ModelOutcome.Status.BLOCKED);
        new ModelTables(lake.lake, lake.engine)
                .build(
                        BuildOrder.of(TABLE, new Acceptance(List.of("amount.values"), "known")),
                        () -> model,
                        new Cancellation());

        lake.load(HEADER + "3,,a,5,\n");
        assertThat(lake.build(model).reason()).contains("amount.values");
    }

    @Test
    void whatCannotBeShownSafeIsBuiltWhole() {
        String sql = "SELECT sold_at::DATE AS day, region, amount FROM silver.t_v1 JOIN silver.shops_v1 USING (shop)";
        Model model = model("gold.m", sql, "day");
        lake.load(HEADER + "1,2026-05-02T10:00:00Z,a,10,\n");
        build(model);

        lake.dataset("t").silver().rebuild(lake.major, Order.plain("rebuild"));
        assertThat(build(model)).isEqualTo(Recomputed.of(0, 0, List.of()));

        lake.load(HEADER + "2,2026-05-03T10:00:00Z,a,10,\n");
        TableOperations silver = ((BaseTable) lake.iceberg(lake.major.silver())).operations();
        TableMetadata now = silver.current();
        silver.commit(
                now,
                now.removeSnapshotsIf(
                        old -> old.snapshotId() != now.currentSnapshot().snapshotId()));
        assertThat(build(model).because()).contains("snapshot of silver.t_v1", "is gone");

        assertThat(build(model("gold.m", sql, "month(day)")).because()).isEqualTo("its partitioning changed");
        assertThat(build(model("gold.m", sql + " WHERE id > 1", "month(day)")).because())
                .isEqualTo("its SQL changed");
    }

    @Test
    void sqlThatIsUnsafeOrARowThatOnlyAFilterKeepsOutMeansAWholeBuild() {
        Model limited = model("gold.limited", DAILY + " ORDER BY total DESC LIMIT 1", "day");
        Model guarded = model(
                "gold.m",
                "SELECT shop::DATE AS day FROM silver.t_v1 WHERE list_filter([shop], lambda s: s LIKE '2%') <> []",
                "day");
        lake.load(HEADER + "1,2026-05-02T10:00:00Z,2026-01-01,10,\n");
        build(limited);
        build(guarded);
        lake.load(HEADER + "2,2026-05-03T10:00:00Z,a,20,\n");
        assertThat(build(limited).because()).contains("LIMIT");
        assertThat(build(guarded).because()).contains("cannot be computed");
    }

    @Test
    void aGateJudgesTheWholeTableAndWhatItBlockedIsRecomputedLater() {
        Model daily = lake.model(
                "gold.m",
                DAILY,
                "materialized: incremental, partitionBy: day",
                "day: date, total: {type: long, unique: true}");
        lake.load(HEADER + "1,2026-05-01T10:00:00Z,a,10,\n2,2026-05-02T10:00:00Z,a,20,\n");
        build(daily);
        lake.load(HEADER + "2,2026-05-03T10:00:00Z,a,10,\n");
        assertThat(lake.build(daily).status()).isEqualTo(ModelOutcome.Status.BLOCKED);
        lake.load(HEADER + "1,2026-05-01T10:00:00Z,a,20,\n");
        assertThat(build(daily).partitions()).containsExactly("day=2026-05-01", "day=2026-05-02", "day=2026-05-03");
    }

    @Test
    void afterARollbackItCatchesUpFromThatVersionsInputs() {
        Model daily = model("gold.m", DAILY, "day");
        for (int day = 1; day <= 3; day++) {
            lake.load(HEADER + day + ",2026-05-0" + day + "T10:00:00Z,a,10,\n");
            build(daily);
        }
        Rollbacks rollbacks = new Rollbacks(lake.lake, lake.engine);
        rollbacks.rollBack(new RollbackRequest(TABLE, 1L, null, null), "run", new Cancellation());
        rollbacks.release(TABLE, Instant.now(), new Cancellation());
        assertThat(build(daily).partitions()).containsExactly("day=2026-05-02", "day=2026-05-03");
    }

    /** Also holds the table against its SQL, run whole. */
    @Test
    void aStoredSumIsAnIntegerInTheSearchForChangedKeysToo() {
        Model daily = model("gold.daily", DAILY, "day");
        Model bands = model(
                "gold.m", "SELECT (total // 10)::VARCHAR AS shop, count(*) AS days FROM gold.daily GROUP BY 1", "shop");
        lake.load(HEADER + "1,2026-05-02T10:00:00Z,a,15,\n9,2026-05-09T10:00:00Z,a,95,\n");
        build(daily);
        build(bands);

        lake.load(HEADER + "1,2026-05-02T10:00:00Z,a,25,\n");
        build(daily);
        assertThat(build(bands).partitions()).containsExactly("shop=1", "shop=2");
        assertThat(lake.rows("FROM gold.m ORDER BY ALL")).containsExactly("2|1", "9|1");
    }

    private Recomputed build(Model model) {
        ModelOutcome outcome = lake.build(model);
        assertThat(outcome.reason()).isNull();
        List<String> whole = lake.rows(model.sql());
        assertThat(lake.rows("FROM " + model.table())).as(model.sql()).containsExactlyInAnyOrderElementsOf(whole);
        assertThat(outcome.rows()).isEqualTo(whole.size());
        return outcome.recomputed();
    }

    private Model model(String table, String sql, String partitionBy) {
        return lake.model(
                table,
                sql,
                "materialized: incremental, partitionBy: " + partitionBy,
                Stream.of("day: date", "sold_at: timestamp", "shop: text")
                        .filter(column ->
                                partitionBy.matches(".*\\b" + column.replaceFirst(":.*", "") + "\\b(?!\\().*"))
                        .collect(Collectors.joining(", ")));
    }

    private void sales() {
        lake.contract(
                "1.0.0",
                List.of("deleteWhen: op = 'D'"),
                "name: id, logicalType: integer, primaryKey: true",
                "name: sold_at, logicalType: timestamp",
                "name: shop, logicalType: string",
                "name: amount, logicalType: integer",
                "name: op, logicalType: string");
    }
}
