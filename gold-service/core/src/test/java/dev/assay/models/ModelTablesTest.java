package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelTablesTest {
    private static final String TOTAL = "SELECT sum(n) AS total FROM silver.t_v1; -- all of it";

    @TempDir
    Path folder;

    private TestLake lake;

    @BeforeEach
    void makeLake() {
        lake = new TestLake(folder).lenient("name: n, logicalType: integer", "name: s, logicalType: string");
        lake.silver().conform(lake.major, Order.plain("apply"));
    }

    @Test
    void aModelWaitsForItsInputsAndIsBuiltOnlyWhenTheyOrItsSqlChange() {
        assertThat(lake.build("gold.m", TOTAL).status()).isEqualTo(Status.WAITING);
        lake.load("n\n9223372036854775807\n2\n");
        assertThat(lake.build("gold.m", TOTAL).status()).isEqualTo(Status.BUILT);
        assertThat(lake.build("gold.m", TOTAL).status()).isEqualTo(Status.CURRENT);
        assertThat(lake.rows("FROM gold.m")).containsExactly("9223372036854775809");
        lake.load("n\n1\n");
        lake.build("gold.m", TOTAL);
        assertThat(lake.rows("FROM gold.m")).containsExactly("9223372036854775810");
        lake.build("gold.m", "SELECT 'x' AS total, n FROM silver.t_v1 WHERE n < 0");
        assertThat(lake.rows("SELECT count(*), max(total), max(n) FROM gold.m")).containsExactly("0|NULL|NULL");
    }

    @Test
    void aModelThatFailsKeepsItsLastGoodVersion() {
        String sql = "SELECT CAST(s AS INTEGER) AS v FROM silver.t_v1";
        lake.load("s\n1\n");
        lake.build("gold.m", sql);
        lake.load("s\noops\n");
        ModelOutcome outcome = lake.build("gold.m", sql);
        assertThat(outcome.status()).isEqualTo(Status.FAILED);
        assertThat(outcome.reason()).startsWith("Conversion Error").contains("oops");
        assertThat(lake.rows("FROM gold.m")).containsExactly("1");
    }

    @Test
    void everyTypeThatIcebergHasSurvivesAndAnyOtherIsRefused() {
        String values = """
                SELECT 1::TINYINT a, 1.5::FLOAT b, TIME '10:00' c, TIMESTAMP_MS '2026-01-02 03:04:05.006' d, 'x'::BLOB e,
                       {'a b': [1.50], "c""d": MAP {'k': DATE '2026-01-02'}} f, [[1], []] g, 'a'::ENUM('a', 'b)') h, NULL i,
                       TIMESTAMPTZ '2026-01-02 03:04:05+01' j, 'y' COLLATE NOCASE AS "a.b", count(*)""";
        assertThat(lake.build("gold.m", values).reason()).isNull();
        assertThat(lake.rows("FROM gold.m")).isEqualTo(lake.rows(values));
        assertThat(lake.build("gold.m", "SELECT INTERVAL 1 DAY AS gap").reason())
                .contains("gap", "INTERVAL", "CAST");
        assertThat(lake.build("gold.m", "SELECT row(1, 2) AS pair").reason()).contains("pair", "CAST");
        assertThat(lake.build("gold.m", "SELECT 1 AS \"a.b\", {b: 2} AS a").reason())
                .contains("a.b", "Rename one");
        assertThat(lake.build("gold.m", "SELECT 1 AS a, 2 AS A").reason()).contains("two columns named A");
    }

    @Test
    void goldCannotReadBronze() {
        lake.load("n\n1\n");
        assertThat(lake.build("gold.m", "FROM bronze.t").reason()).isEqualTo("gold.m may not read bronze.t.");
    }
}
