package dev.assay.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.model.TableSettings.EngineName;
import dev.assay.core.TableName;
import dev.assay.engine.EngineRouter;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.EngineSuite;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engine suite on Spark, and what only a cluster can get wrong. */
class SparkSuiteTest extends EngineSuite {
    private static EngineRouter spark;

    @BeforeAll
    static void connect(@TempDir Path scratch) {
        spark = routerOf(SparkServer.shared().url(), new EngineSettings(scratch, "1GB"));
    }

    @AfterAll
    static void disconnect() {
        if (spark != null) {
            spark.close();
        }
    }

    static EngineRouter routerOf(String url, EngineSettings settings) {
        return new EngineRouter(EngineName.SPARK, () -> new SparkCluster(url, settings));
    }

    @Override
    protected EngineName engine() {
        return EngineName.SPARK;
    }

    @Override
    protected EngineRouter router() {
        return spark;
    }

    @Test
    void whatStaysOnDuckDbRunsThereWhateverTheInstallationsEngine() {
        loadSales();
        TestLake lake = twins.tested;
        lake.build("gold.listed", "SELECT list(id ORDER BY id) AS ids FROM silver.t_v1");
        lake.build("gold.refused", "SELECT id + 1 AS next FROM silver.t_v1 WHERE next = 2");
        lake.build(lake.model(
                "gold.daily",
                "SELECT day, count(*) AS n FROM silver.t_v1 GROUP BY day",
                "materialized: incremental, partitionBy: day",
                "day: date, n: long"));
        lake.build(lake.model("gold.asked", "SELECT 1 AS n", "engine: duckdb", "n: long"));
        lake.dataset("people")
                .lenient("name: email, logicalType: string, customProperties: [{property: pii, value: true}]")
                .load("email\na@example.com\n");
        lake.build("gold.people", "SELECT count(*) AS n FROM silver.people_v1");

        assertThat(List.of(
                        "gold.listed",
                        "gold.refused",
                        "gold.daily",
                        "gold.asked",
                        "bronze.people",
                        "silver.people_v1",
                        "gold.people"))
                .allSatisfy(table -> {
                    assertThat(twins.lastEngineOf(table)).isEqualTo(EngineName.DUCKDB);
                    assertThat(lake.rows("FROM " + table)).isNotEmpty();
                });
    }

    @Test
    void aModelIsStoppedAtItsTimeLimitAndLeavesNoFiles() {
        loadSales();
        TestLake lake = twins.tested;
        String endless = IntStream.range(0, 19)
                .mapToObj(i -> "four t" + i)
                .collect(Collectors.joining(
                        ", ", "WITH four(n) AS (VALUES (1), (2), (3), (4)) SELECT sum(t0.n * t18.n) AS n FROM ", ""));
        try (EngineRouter hasty = routerOf(SparkServer.shared().url(), lake.settings.with(Duration.ofSeconds(2)))) {
            assertThat(lake.on(hasty).build("gold.m", endless).reason())
                    .contains("on Spark for over 2s", "ASSAY_ENGINE_TIME_LIMIT");
        }
        assertThat(lake.lake.find(TableName.parse("gold.m"))).isEmpty();
    }
}
