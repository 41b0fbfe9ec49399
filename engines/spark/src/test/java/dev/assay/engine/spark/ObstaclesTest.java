package dev.assay.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.contracts.model.TableSettings;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Cluster.Obstacle;
import dev.assay.engine.EngineRouter;
import dev.assay.engine.Select;
import dev.assay.silver.TestLake;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sparkproject.io.grpc.Server;
import org.sparkproject.io.grpc.netty.NettyServerBuilder;

/** What is refused before Spark is asked anything. No server listens at this test's address. */
class ObstaclesTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String OP = "name: op, logicalType: string";

    private TestLake lake;
    private EngineRouter router;

    @BeforeEach
    void makeLake(@TempDir Path folder) {
        lake = new TestLake(folder).lenient(ID, OP);
        router =
                SparkSuiteTest.routerOf("sc://127.0.0.1:" + SparkServer.freePort() + "/;user_id=secret", lake.settings);
    }

    private Optional<Obstacle> obstacle(String sql) {
        Select model = Select.of(
                sql, Map.of(TableName.parse("silver.t"), PlannedFiles.none(Layouts.silver(lake.major.dataset()))));
        return router.obstacle(model, TableSettings.DEFAULTS, new Cancellation());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            regexp_matches(op, 'a$') FROM silver.t                       | the function regexp_matches
            (id / 2)::VARCHAR FROM silver.t                              | a cast from DOUBLE to VARCHAR
            (id * 1.5e0 * 2e0)::VARCHAR FROM silver.t                    | a cast from DOUBLE to VARCHAR
            TRY_CAST(op AS INTEGER) FROM silver.t                        | TRY_CAST from VARCHAR to INTEGER
            op = id FROM silver.t                                        | a comparison or coalesce of VARCHAR, BIGINT
            left(op, -1) FROM silver.t                                   | left of VARCHAR, INTEGER
            * FROM (SELECT 1 AS x, 2 AS y) JOIN (SELECT 2 AS y) USING (y) | a star over a join with USING
            * FROM range(3)                                              | the table function range
            op, count(*) FROM silver.t GROUP BY ROLLUP (op)              | ROLLUP
            """)
    void sqlThatCouldMeanAnotherThingIsNamedWithItsLine(String sql, String what) {
        assertThat(obstacle("SELECT\n" + sql)).hasValueSatisfying(found -> {
            assertThat(found.what()).startsWith(what);
            assertThat(found.line()).isEqualTo(2);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT reflect('java.lang.Math', 'abs', -1)     | reflect does not exist
            SELECT java_method('java.lang.Math', 'abs', -1) | java_method does not exist
            SELECT * FROM parquet."data/x.parquet"          | Files cannot be read directly
            SELECT * FROM spark_catalog.silver.t            | There is no table
            SELECT 1; DROP TABLE silver.t                   | Only one SELECT
            """)
    void whatOnlySparkCouldReachIsNoSqlOfAModel(String sql, String refusal) {
        assertThatThrownBy(() -> obstacle(sql))
                .isInstanceOf(AssayException.class)
                .hasMessageContaining(refusal);
    }

    @Test
    void aDeleteWhenThatCanFailOnARowStaysOnDuckDb() {
        lake.contract("1.0.0", List.of("deleteWhen: \"op::INTEGER = 3\""), ID, OP);
        assertThat(router.obstacle(lake.major.dataset()))
                .contains(new Obstacle("a `deleteWhen` with a cast, which may fail on a row", 0));
        assertThat(lake.on(router).load("id,op\n1,1\n").rows().inserted()).isOne();
    }

    @Test
    void aClusterThatIsDownFailsTheLoadForARetryAndIsNamedWithoutItsParameters() {
        assertThatThrownBy(() -> lake.on(router).load("id\n1\n")).isInstanceOfSatisfying(AssayException.class, e -> {
            assertThat(e.code()).isEqualTo(ErrorCode.CLUSTER_UNREACHABLE);
            assertThat(e.getMessage())
                    .contains("sc://127.0.0.1:", "ASSAY_SPARK_URL")
                    .doesNotContain("secret");
        });
    }

    @Test
    void aServerThatAnswersWithARefusalIsNoOutage() throws IOException {
        Server noSpark = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .build()
                .start();
        try {
            EngineRouter refused = SparkSuiteTest.routerOf("sc://127.0.0.1:" + noSpark.getPort(), lake.settings);

            assertThatThrownBy(() -> lake.on(refused).load("id\n1\n"))
                    .hasMessageContaining("UNIMPLEMENTED")
                    .isInstanceOfSatisfying(
                            AssayException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.ENGINE_FAILED));
        } finally {
            noSpark.shutdownNow();
        }
    }

    @Test
    void theManualListsEveryPortableFunction() throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("assay.root"), "docs/operations/spark.md"));
        assertThat(dev.assay.engine.spark.dialect.Functions.names())
                .filteredOn(name -> name.matches("(?!to_|count_star)[a-z].*"))
                .allSatisfy(name -> assertThat(manual).contains("`" + name + "`"));
    }
}
