package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Recomputed;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
        sales("1.0.0", "[]");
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
        assertThat(build(daily).partitions()).containsExactly("day=NULL", "day=2026-05-01");

        lake.load(HEADER + "9,2026-05-09T10:00:00Z,a,90,\n");
        assertThat(build(daily)).isEqualTo(Recomputed.of(List.of()));
        assertThat(lake.build(daily).status()).isEqualTo(ModelOutcome.Status.CURRENT);
    }

    @Test
    void filesOfOtherTimesAreNotRead() throws IOException {
        Model daily = model("gold.m", DAILY, "day");
        lake.load(HEADER + "1,2026-01-01T10:00:00Z,a,10,\n");
        String old = lake.lake.get(lake.major.silver()).files().data().get(0);
        build(daily);
        lake.load(HEADER + "2,2026-05-01T10:00:00Z,a,5,\n");
        Files.delete(Path.of(old));
        assertThat(lake.build(daily).reason()).isNull();
        assertThat(lake.rows("FROM gold.m ORDER BY day")).containsExactly("2026-01-01|10", "2026-05-01|5");
    }

    @Test
    void whatCannotBeShownSafeIsBuiltWhole() {
        String sql = "SELECT sold_at::DATE AS day, region, amount FROM silver.t_v1 JOIN silver.shops_v1 USING (shop)";
        Model model = model("gold.m", sql, "day");
        lake.load(HEADER + "1,2026-05-02T10:00:00Z,a,10,\n");
        build(model);

        lake.dataset("shops").load("shop,region\na,west\n");
        assertThat(build(model).because()).startsWith("silver.shops_v1 changed");

        lake.dataset("t").silver().rebuild(lake.major, Order.plain("rebuild"));
        assertThat(build(model).because()).isEqualTo("silver.t_v1 was rebuilt");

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
        Model guarded = model("gold.m", "SELECT shop::DATE AS day FROM silver.t_v1 WHERE shop LIKE '2%'", "day");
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

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void incrementalEqualsFull(int seed) {
        Random random = new Random(seed);
        sales("1.1.0", seed % 2 == 0 ? "[month(sold_at)]" : "[]");
        List<Model> models = List.of(
                model("gold.daily", DAILY + " HAVING count(*) > 1", "day"),
                model(
                        "gold.monthly",
                        "SELECT date_trunc('month', day)::DATE AS day, sum(total) FROM gold.daily GROUP BY ALL",
                        "month(day)"),
                model("gold.best", """
                        SELECT * EXCLUDE (op, _batch_id, _row) FROM silver.t_v1 LEFT JOIN silver.shops_v1 USING (shop)
                        QUALIFY rank() OVER (PARTITION BY shop ORDER BY amount) <= 2""", "[truncate(1, shop)]"),
                model(
                        "gold.weekly",
                        "SELECT date_trunc('week', sold_at AT TIME ZONE 'America/Lima')::DATE AS day, count(*) FROM silver.t_v1 GROUP BY 1",
                        "day"),
                model(
                        "gold.rows",
                        "SELECT sold_at, shop, amount FROM silver.t_v1 WHERE amount > 2",
                        "[day(sold_at), bucket(2, shop)]"),
                model("gold.shares", """
                        WITH sales AS (SELECT sold_at::DATE AS day, * FROM silver.t_v1),
                             totals AS (SELECT day, sum(amount) AS total FROM sales GROUP BY day)
                        SELECT day, id, amount, total FROM sales JOIN totals USING (day)
                        UNION ALL SELECT sold_at::DATE + 1, id, -amount, 0 FROM silver.t_v1""", "day"));
        lake.load(HEADER + "100,2020-01-01T00:00:00Z,z,9,\n101,2020-01-01T00:00:00Z,z,9,\n");
        models.forEach(this::build);
        int recomputed = 0;
        for (int round = 0; round < 4; round++) {
            for (int batch = random.nextInt(2); batch < 2; batch++) {
                lake.load(randomBatch(random));
            }
            for (Model model : models) {
                Recomputed what = build(model);
                assertThat(what.because()).as(model.sql()).isNull();
                assertThat(what.partitions()).noneMatch(partition -> partition.contains("2020"));
                recomputed += what.count();
            }
        }
        assertThat(recomputed).isGreaterThan(40);
    }

    private static String randomBatch(Random random) {
        List<String> moments = List.of(
                "",
                "2026-04-30T23:59:59Z",
                "2026-05-01T00:00:00Z",
                "2026-05-02T01:00:00+03:00",
                "2026-05-04T02:00:00Z",
                "1969-12-31T23:00:00Z");
        StringBuilder csv = new StringBuilder(HEADER);
        for (int rows = 1 + random.nextInt(6); rows > 0; rows--) {
            csv.append("%d,%s,%s,%d,%s\n"
                    .formatted(
                            random.nextInt(10),
                            moments.get(random.nextInt(moments.size())),
                            List.of("a", "ab", "b", "").get(random.nextInt(4)),
                            random.nextInt(9),
                            random.nextInt(5) == 0 ? "D" : ""));
        }
        return csv.toString();
    }

    /** Also holds the table against its SQL, run whole. */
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

    private void sales(String version, String partitionBy) {
        lake.contract(
                version,
                List.of("deleteWhen: op = 'D'", "partitionBy: " + partitionBy),
                "name: id, logicalType: integer, primaryKey: true",
                "name: sold_at, logicalType: timestamp",
                "name: shop, logicalType: string",
                "name: amount, logicalType: integer",
                "name: op, logicalType: string");
    }
}
