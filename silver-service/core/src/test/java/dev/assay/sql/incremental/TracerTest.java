package dev.assay.sql.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Model;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.silver.TestLake;
import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A ~ in the SQL is a new line. */
class TracerTest {
    private static final Map<TableName, PlannedFiles> TABLES = new TreeMap<>();
    private static final List<Model.View> VIEWS = List.of(
            new Model.View(TableName.parse("silver.v"), "SELECT a + 1 AS a FROM gold.s", List.of()),
            new Model.View(TableName.parse("silver.top"), "\n\n\nFROM gold.s LIMIT 1", List.of()));
    private static TestLake lake;

    @BeforeAll
    static void makeTables(@TempDir Path folder) {
        lake = new TestLake(folder);
        lake.build("gold.s", "SELECT 1 AS a, 20 AS b, {c: 300} AS box, [4] AS list, TIMESTAMPTZ '2026-05-01' AS z");
        lake.build("gold.r", "SELECT 5 AS a, '6' AS t, 7 AS x");
        List.of(TableName.parse("gold.s"), TableName.parse("gold.r"))
                .forEach(name -> TABLES.put(name, lake.lake.get(name).files()));
    }

    /** For each followed table, the keys of each of its trails; a + is a lookup on the way. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a + b AS p, count(*) FROM gold.s WHERE a > 9 GROUP BY ALL HAVING count(*) > 5 ORDER BY 2 | s: p
            SELECT DISTINCT b AS q, q + 1 AS p FROM gold.s | s: q p
            SELECT gold.s.box.c AS p, unnest(list) FROM gold.s | s: p
            SELECT left(surrogate_key(a), 2) AS p, 1 AS one FROM gold.s | s: p
            WITH c(q, p) AS (SELECT a, b FROM gold.s), unused AS (FROM gold.s LIMIT 1) FROM c d(z) | s: z p
            SELECT * EXCLUDE (a) RENAME (x AS p) FROM gold.r | r: t p
            SELECT a, u FROM gold.s, unnest(list) n(u) | s: a
            SELECT a, (SELECT x FROM gold.r ORDER BY x LIMIT 1) FROM gold.s | s: a
            SELECT b FROM gold.s ANTI JOIN gold.r USING (a) | r: +b; s: b
            SELECT x FROM gold.s RIGHT JOIN gold.r USING (a) | r: x; s: +x
            SELECT b, x FROM gold.s ASOF LEFT JOIN gold.r ON b >= x | s: b
            SELECT b, t FROM gold.s ASOF LEFT JOIN gold.r ON s.a = r.a AND b >= x | r: +b; s: b
            SELECT a, b, t FROM gold.s LEFT JOIN gold.r USING (a) | r: a; s: a b
            SELECT t, sum(b) FROM gold.s LEFT JOIN gold.r USING (a) GROUP BY t | r: +t; s: t
            SELECT gold.r.t, sum(b) FROM gold.s JOIN gold.r ON gold.s.a = x GROUP BY 1 | r: t; s: t
            SELECT a, b, t FROM gold.s FULL JOIN gold.r USING (a) | r: a; s: a
            SELECT s.a, x FROM gold.s JOIN gold.r ON s.a = x OR b > 1 | r: a x; s: a x
            SELECT s.a FROM gold.s LEFT JOIN gold.r ON s.a = t | s: a
            SELECT b FROM gold.s LEFT JOIN (FROM gold.r LIMIT 1) USING (a) | s: b
            SELECT s.a FROM gold.s LEFT JOIN gold.s earlier ON earlier.a = s.a - 1 | s: a, +a
            SELECT p, b FROM (VALUES (1), (2)) d(p) LEFT JOIN gold.s ON a = p | s: p
            SELECT a FROM gold.s EXCEPT SELECT x FROM gold.r | r: a; s: a
            SELECT a, b FROM gold.s UNION BY NAME SELECT a AS b, t FROM gold.r | r: b; s: b
            SELECT a % 7 AS p, z, sum(b) OVER (PARTITION BY b, a) FROM gold.s | s: p
            SELECT DISTINCT ON (1) a, b FROM gold.s ORDER BY 1, b | s: a
            SELECT a, b, count(*) FROM gold.s GROUP BY a, ROLLUP (b) | s: a
            SELECT s.a, b FROM gold.s JOIN (SELECT a, max(x) AS m FROM gold.r GROUP BY a) l ON l.a = s.a AND m = b | r: a; s: a b
            SELECT a FROM silver.v | s: a
            """)
    void changesAreFollowedToTheKeysThatTheyBearOn(String sql, String trails) {
        assertThat(trace(sql).followed().entrySet().stream()
                        .filter(table -> !table.getValue().isEmpty())
                        .map(table -> table.getKey().name() + ": "
                                + table.getValue().stream()
                                        .map(trail ->
                                                "+".repeat(trail.lookups().size()) + String.join(" ", trail.columns()))
                                        .collect(Collectors.joining(", ")))
                        .collect(Collectors.joining("; ")))
                .isEqualTo(trails);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a,~sum(b) OVER (ORDER BY a) FROM gold.s | 2 | the window of sum
            SELECT a,~rank() OVER (PARTITION BY a % 2) FROM gold.s | 2 | the window
            SELECT a AS p, b AS a FROM gold.s~QUALIFY rank() OVER (PARTITION BY a) = 1 | 2 | the window
            WITH c AS (~SELECT a, b FROM gold.s QUALIFY row_number() OVER (PARTITION BY b) = 1)~SELECT a, count(*) FROM c GROUP BY a | 2 | groups or partitions
            SELECT n, count(*) FROM (~SELECT a, count(*) AS n FROM gold.s GROUP BY a) GROUP BY n | 2 | groups or partitions
            SELECT t, sum(b) FROM gold.r~JOIN (SELECT DISTINCT ON (z) * FROM gold.s) USING (a) GROUP BY t | 2 | groups or partitions
            SELECT t, sum(b) FROM gold.r,~(SELECT DISTINCT ON (z) * FROM gold.s) d WHERE d.a = r.a GROUP BY t | 2 | groups or partitions
            SELECT a FROM gold.s~LIMIT 3 | 2 | LIMIT
            SELECT a FROM (SELECT a FROM gold.s UNION SELECT x FROM gold.r~OFFSET 1) | 2 | OFFSET
            SELECT a~FROM silver.top | 2 | LIMIT
            SELECT a FROM gold.s~WHERE random() < 0.5 | 2 | random
            SELECT a,~(SELECT current_date FROM gold.r) FROM gold.s | 2 | current_date
            SELECT a FROM gold.s USING SAMPLE 1 | 1 | a sample
            SELECT~b::VARCHAR COLLATE NOCASE FROM gold.s GROUP BY 1 | 2 | COLLATE
            SELECT~min(a), 1 FROM gold.s GROUP BY b | 2 | single rows
            SELECT~wavg(a, b)::INTEGER FROM gold.s | 2 | single rows
            SELECT~a / 2, count(*) FROM gold.s GROUP BY 1 | 2 | single rows
            SELECT u FROM gold.s,~unnest(list) n(u) | 2 | lateral
            SELECT a,~b / (SELECT sum(b) FROM gold.s) FROM gold.s | 2 | gold.s is read in a subquery
            SELECT x FROM gold.r~LEFT JOIN gold.s ON b > x | 2 | not on equal values
            SELECT b FROM gold.s~POSITIONAL JOIN gold.r | 2 | POSITIONAL
            SELECT DISTINCT ON (~b) a FROM gold.s | 2 | DISTINCT ON
            SELECT a, count(*) FROM gold.s~GROUP BY ROLLUP (a) | 2 | ROLLUP
            SELECT a + 1 FROM gold.s~GROUP BY a, ROLLUP (a + 1) | 2 | ROLLUP
            WITH RECURSIVE c AS (SELECT a FROM gold.s UNION SELECT a + 1 FROM c WHERE a < 3) FROM c | 1 | recursive
            SELECT unnest({x: a, y: b}), b FROM gold.s | 1 | list them
            SELECT a FROM gold.s~UNION BY NAME SELECT x FROM gold.r | 2 | share no key
            SELECT a FROM (PIVOT gold.s ON b IN (6) USING count(*)) | 1 | PIVOT
            """)
    void whatCannotBeFollowedIsNamedWithItsLine(String sql, int line, String message) {
        Derivation.Obstacle obstacle = trace(sql).others().get(TableName.parse("gold.s"));

        assertThat(obstacle.why()).contains(message);
        assertThat(obstacle.line()).isEqualTo(line);
    }

    private static Derivation trace(String sql) {
        return lake.engine
                .increments(
                        new Select(sql.replace('~', '\n'), new Scope(TABLES, VIEWS, null), false, schema -> schema),
                        new Cancellation())
                .trace()
                .derivation();
    }
}
