package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.silver.TestLake;
import dev.assay.sql.guard.ParsedSelect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfinementTest {
    @TempDir
    static Path folder;

    private static TestLake lake;

    @BeforeAll
    static void makeLake() {
        lake = new TestLake(folder).lenient("name: n, logicalType: integer");
        lake.load("n\n1\n2\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COPY (SELECT 1) TO 'out.csv'",
                "SELECT 1; SELECT 2",
                "SELECT 1; DROP VIEW silver.t_v1",
                "SET enable_external_access = true",
                "ATTACH 'other.db'",
                "PRAGMA version",
                "SHOW TABLES",
                "FROM read_csv('a.csv')",
                "FROM 'a.csv'",
                "FROM silver.\"../a.parquet\"",
                "SELECT (SELECT count(*) FROM glob('*'))",
                "FROM range((SELECT count(*) FROM read_text('a')))",
                "FROM query('SELECT 1')",
                "FROM duckdb_settings()",
                "SELECT current_setting('allowed_paths')",
                "SELECT ('allowed_paths').current_setting()",
                "WITH \"a.csv\" AS (FROM 'a.csv') FROM \"a.csv\"",
                "FROM (WITH \"a.csv\" AS (SELECT 1) SELECT 1), \"a.csv\"",
                "WITH RECURSIVE \"a.csv\" AS (FROM 'a.csv' UNION ALL SELECT 1) SELECT 1"
            })
    void theParseTreeLetsThroughOnlyOneSelectOverNamedTables(String sql) {
        assertThatThrownBy(() -> lake.rows(sql))
                .isInstanceOfSatisfying(
                        AssayException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.SQL_NOT_ALLOWED));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"FROM duckdb_views", "FROM information_schema.tables", "FROM memory.silver.t_v1", "FROM t_v1"})
    void theEnginesOwnViewsAreNoTables(String sql) {
        assertThatThrownBy(() -> lake.rows(sql)).hasMessageStartingWith("There is no table");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WITH a AS (FROM silver.t_v1), b AS (FROM a) SELECT sum(n) FROM b",
                "WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 3) SELECT max(i) FROM r",
                "WITH a AS (SELECT 3) FROM a UNION FROM a",
                "-- a note\nSELECT count(*) FROM range(3);\n",
                "(SELECT sum(n) FROM \"SILVER\".T_V1)",
                "SELECT count(*) FROM (SUMMARIZE silver.t_v1)",
                "SELECT count(*) FROM (DESCRIBE silver.t_v1)",
                "SELECT x FROM (VALUES (3)) v(x)",
                "SELECT \"1\" + \"2\" FROM (PIVOT (SELECT n FROM silver.t_v1) ON n IN (1, 2) USING sum(n))"
            })
    void ordinarySelectsRun(String sql) {
        assertThat(lake.rows(sql)).containsExactly("3");
    }

    @Test
    void aResultKeepsItsOrderAndColumnsOfOneName() {
        assertThat(lake.rows("SELECT n, -n AS n FROM silver.t_v1 ORDER BY 2")).containsExactly("2|-2", "1|-1");
        assertThat(lake.rows("DESCRIBE silver.t_v1")).hasSize(3);
    }

    @Test
    void theConnectionByItselfReachesOnlyThePlannedFiles() throws IOException {
        Path planned = Files.writeString(folder.resolve("planned.txt"), "x");
        Path other = Files.writeString(folder.resolve("other.txt"), "y");
        try (Session session = Session.open(lake.settings, new Cancellation())) {
            session.paths(List.of(planned.toString()));
            session.confine(List.of());
            assertThat(session.count("SELECT count(*) FROM read_text(" + Sql.text(planned.toString()) + ")"))
                    .isOne();
            for (String sql : List.of(
                    "FROM read_text(" + Sql.text(other.toString()) + ")",
                    "FROM glob(" + Sql.text(folder + "/*") + ")",
                    "COPY (SELECT 1) TO " + Sql.text(other.toString()))) {
                assertThatThrownBy(() -> session.run(sql)).hasMessageContaining("Permission Error");
            }
            assertThatThrownBy(() -> session.run("SET enable_external_access = true"))
                    .hasMessageContaining("locked");
        }
    }

    @Test
    void aMistakeIsPlacedOnItsLine() {
        for (String sql : List.of(
                "SELECT 'é',\n\n  nope FROM silver.t_v1", "SELECT 'éé'\n\nFROM FROM", "SELECT 'é'\n\nFROM 'a.csv'")) {
            assertThatThrownBy(() -> lake.rows(sql))
                    .isInstanceOfSatisfying(
                            ParsedSelect.Refusal.class,
                            e -> assertThat(e.line()).isEqualTo(3));
        }
    }
}
