package dev.assay.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.model.Contract;
import dev.assay.contracts.read.ContractReader;
import dev.assay.engine.EngineRouter;
import dev.assay.engine.Twins;
import dev.assay.silver.LiveMajor;
import dev.assay.silver.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark's three batches on both engines, against the answers that its README in ../shared/bench gives. Maven runs it only by name. */
class MillionRows {
    private static final Path BENCH = Path.of(System.getProperty("assay.root")).resolveSibling("shared/bench");
    private static final String ANSWERS = """
            SELECT (SELECT count(*) FROM silver.orders_v1), (SELECT count(*) FROM quarantine.orders_v1), count(*), sum(revenue)
            FROM gold.daily_revenue""";

    @TempDir
    Path folder;

    @Test
    void bothEnginesGiveTheSameTables() throws IOException, SQLException {
        generate();
        Contract contract = ContractReader.read(
                        "orders.yaml", Files.readString(BENCH.resolve("project/contracts/orders.yaml")))
                .orThrow();
        String model = Files.readString(BENCH.resolve("project/gold/daily_revenue.sql"))
                .replace("silver.orders", "silver.orders_v1");
        TestLake tested = new TestLake(folder.resolve("spark"));
        try (EngineRouter spark = SparkSuiteTest.routerOf(SparkServer.shared().url(), tested.settings)) {
            Twins twins = new Twins(tested.on(spark), folder.resolve("duckdb"))
                    .set(lake -> lake.dataset("orders").major =
                            new LiveMajor(contract.datasets().get(0), contract.version(), 1));
            List<String> answers = new ArrayList<>();
            for (String batch : List.of("load.csv", "delta.csv", "tiny.csv")) {
                List<byte[]> file = List.of(Files.readAllBytes(folder.resolve(batch)));
                twins.both(lake ->
                        List.of(lake.promote(lake.append(lake.landed(file))), lake.build("gold.daily_revenue", model)));
                answers.addAll(twins.rows(ANSWERS));
                for (String table :
                        List.of("bronze.orders", "silver.orders_v1", "quarantine.orders_v1", "gold.daily_revenue")) {
                    twins.rows("SELECT sum(hash(t)) FROM " + table + " t");
                    assertThat(twins.lastEngineOf(table).label()).as(table).isEqualTo("spark");
                }
            }
            assertThat(answers)
                    .containsExactly(
                            "980000|10000|7665|122522092.35",
                            "985000|10100|7749|123140177.09",
                            "985000|10100|7749|123142072.25");
        }
    }

    private void generate() throws IOException, SQLException {
        String script = Files.readString(BENCH.resolve("generate.sql")).replace("TO '", "TO '" + folder + "/");
        try (Connection duck = new DuckDBDriver().connect("jdbc:duckdb:", new Properties());
                Statement statement = duck.createStatement()) {
            statement.execute("SET VARIABLE rows = 1000000;\n" + script);
        }
    }
}
