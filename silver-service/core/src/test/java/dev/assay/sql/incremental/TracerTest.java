package dev.assay.sql.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.assay.api.registry.Model;
import dev.assay.contracts.model.PartitionTerm;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.silver.TestLake;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each model is partitioned by its column p. A ~ in the SQL is a new line. */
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a + b AS p, count(*) FROM gold.s WHERE a > 9 GROUP BY ALL HAVING count(*) > 5 ORDER BY 2 | 21 | s
            SELECT DISTINCT b AS q, q + 1 AS p FROM gold.s | 21 | s
            SELECT b AS a, a AS p FROM gold.s | 1 | s
            SELECT gold.s.box.c AS p, unnest(list) FROM gold.s | 300 | s
            SELECT (a * 1.50e0 * 2e0)::VARCHAR AS p FROM gold.s | 3.0 | s
            SELECT left(surrogate_key(a), 0) AS p FROM gold.s | `` | s
            WITH c(q, p) AS (FROM gold.s), unused AS (FROM gold.s LIMIT 1) FROM c | 20 | s
            WITH c(q, p) AS (FROM gold.s) FROM c d(z) | 20 | s
            SELECT * EXCLUDE (a) RENAME (b AS p) FROM gold.s | 20 | s
            SELECT * REPLACE (p + 1 AS p) FROM gold.s t(a, p) | 21 | s
            SELECT a AS p, u FROM gold.s, unnest(list) n(u) | 1 | s
            SELECT a AS p, (SELECT x FROM gold.r ORDER BY x LIMIT 1) FROM gold.s | 1 | s
            SELECT b AS p FROM gold.s ANTI JOIN gold.r USING (a) | 20 | s
            SELECT x AS p FROM gold.s RIGHT JOIN gold.r USING (a) | 7 | r
            SELECT b AS p FROM gold.s ASOF LEFT JOIN gold.r ON b >= x | 20 | s
            SELECT a AS p FROM gold.s LEFT JOIN gold.r USING (a) | 1, 5 | r, s
            SELECT s.a AS p FROM gold.s JOIN gold.r ON s.a = x AND b > 1 | 1, 7 | r, s
            SELECT s.a AS p FROM gold.s JOIN gold.r ON s.a = x OR b > 1 | 1 | s
            SELECT s.a AS p FROM gold.s JOIN gold.r ON s.a = t | 1 | s
            SELECT a AS p FROM gold.s JOIN (FROM gold.r LIMIT 1) USING (a) | 1 | s
            SELECT p, b FROM (VALUES (1), (2)) d(p) LEFT JOIN gold.s ON a = p | 1 | s
            SELECT a AS p FROM gold.s EXCEPT SELECT x FROM gold.r | 1, 7 | r, s
            SELECT a AS p, b FROM gold.s UNION BY NAME SELECT a AS b, 9 AS p FROM gold.r | 1, 9 | r, s
            SELECT a % 7 AS p, sum(b) OVER (PARTITION BY b, a) FROM gold.s | 1 | s
            SELECT a + 1 AS p FROM gold.s WINDOW w AS (PARTITION BY p ORDER BY b) QUALIFY rank() OVER w = 1 | 2 | s
            SELECT DISTINCT ON (1) a AS p, b FROM gold.s ORDER BY 1, b | 1 | s
            SELECT a AS p, b, count(*) FROM gold.s GROUP BY p, ROLLUP (b) | 1 | s
            SELECT a AS p FROM silver.v | 2 | s
            """)
    void safeSqlIsFollowedToThePartitionsOfItsRows(String sql, String partitions, String followed) {
        PartitionTrace trace = trace(sql);
        assertThat(String.join(", ", lake.rows("SELECT #1 FROM (" + trace.sql() + ") ORDER BY 1")))
                .isEqualTo(partitions);
        assertThat(trace.followed().stream().map(TableName::name)).containsExactly(followed.split(", "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a AS p,~sum(b) OVER (ORDER BY a) FROM gold.s | 2 | the window of sum
            WITH c AS (FROM gold.s~QUALIFY row_number() OVER (PARTITION BY b) = 1)~SELECT a AS p FROM c | 2 | row_number
            SELECT a AS p,~rank() OVER (PARTITION BY a % 2) FROM gold.s | 2 | the window
            SELECT a AS p, b AS a FROM gold.s~QUALIFY rank() OVER (PARTITION BY a) = 1 | 2 | the window
            SELECT a AS p FROM gold.s~LIMIT 3 | 2 | LIMIT
            SELECT p FROM (SELECT a AS p FROM gold.s UNION SELECT x FROM gold.r~OFFSET 1) | 2 | OFFSET
            SELECT a AS p~FROM silver.top | 2 | LIMIT
            SELECT a AS p FROM gold.s~WHERE random() < 0.5 | 2 | random
            SELECT a AS p,~(SELECT current_date FROM gold.r) FROM gold.s | 2 | current_date
            SELECT a AS p FROM gold.s USING SAMPLE 1 | 1 | a sample
            SELECT~t COLLATE NOCASE AS p FROM gold.r GROUP BY 1 | 2 | COLLATE
            SELECT b,~min(a) AS p FROM gold.s GROUP BY b | 2 | no aggregate
            SELECT~wavg(a, b)::INTEGER AS p FROM gold.s | 2 | no aggregate
            SELECT~lag(a) OVER () AS p FROM gold.s | 2 | one row
            SELECT~(SELECT max(x) FROM gold.r) + a AS p FROM gold.s | 2 | one row
            SELECT~unnest(list) AS p FROM gold.s | 2 | one row
            SELECT u AS p FROM gold.s,~unnest(list) n(u) | 2 | this function
            SELECT q AS p FROM gold.s, LATERAL (~SELECT a AS q) l | 2 | the columns around it
            SELECT a AS p,~b / (SELECT sum(b) FROM gold.s) FROM gold.s | 2 | gold.s is read here a second time
            SELECT s.a AS p FROM gold.s~JOIN gold.s earlier ON earlier.a = s.a - 1 | 2 | second time
            WITH c AS (FROM gold.s) SELECT a AS p FROM c WHERE b = (SELECT max(b) FROM c) | 1 | second time
            SELECT x AS p FROM gold.s~LEFT JOIN gold.r USING (a) | 2 | LEFT join
            SELECT b AS p FROM gold.s~FULL JOIN gold.r USING (a) | 2 | FULL join
            SELECT x AS p FROM gold.s~ASOF JOIN gold.r ON b >= x | 2 | ASOF
            SELECT b AS p FROM gold.s~POSITIONAL JOIN gold.r | 2 | POSITIONAL
            SELECT~b + x AS p FROM gold.s, gold.r | 2 | one table
            SELECT DISTINCT ON (~b) a AS p FROM gold.s | 2 | DISTINCT ON
            SELECT DISTINCT ON (a) b AS a, a AS p FROM gold.s | 1 | DISTINCT ON
            SELECT a AS p, count(*) FROM gold.s~GROUP BY ROLLUP (a) | 2 | ROLLUP
            SELECT a + 1 AS p FROM gold.s~GROUP BY a, ROLLUP (a + 1) | 2 | ROLLUP
            WITH RECURSIVE c AS (SELECT a AS p FROM gold.s UNION SELECT p + 1 FROM c WHERE p < 3) FROM c | 1 | recursive
            SELECT range AS p FROM range(3) | 1 | not come from the rows of a table
            SELECT unnest({x: a, y: b}), b AS p FROM gold.s | 1 | list them
            SELECT a AS p FROM gold.s~UNION BY NAME SELECT x FROM gold.r | 2 | lacks p
            SELECT a AS p FROM (PIVOT gold.r ON t IN ('6') USING sum(x)) | 1 | PIVOT
            """)
    void unsafeSqlIsRefusedOnItsLine(String sql, int line, String message) {
        assertThatExceptionOfType(ParsedSelect.Refusal.class)
                .isThrownBy(() -> trace(sql))
                .withMessageContaining(message)
                .satisfies(refusal -> assertThat(refusal.line()).isEqualTo(line));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT z::DATE AS p FROM gold.s | 0, 1
            SELECT date_trunc('Month', d)::TIMESTAMPTZ AS p FROM (SELECT date(z) AS d FROM gold.s) | 0, 32
            SELECT (z AT TIME ZONE 'Asia/Tokyo')::DATE AS p FROM gold.s UNION SELECT z::TIMESTAMP FROM gold.s | 1, 2
            SELECT z::DATE AS p FROM gold.s UNION SELECT z::DATE + 1 FROM gold.s |
            SELECT z::TIMESTAMP(0) AS p FROM gold.s |
            SELECT date_trunc('century', z) AS p FROM gold.s |
            """)
    void aRoundedTimeIsKnownToBeNearItsColumn(String sql, String daysAround) {
        assertThat(trace(sql).times())
                .map(PartitionTrace.Time::rounding)
                .map(rounding -> rounding.daysBefore() + ", " + rounding.daysAfter())
                .containsExactlyElementsOf(Stream.ofNullable(daysAround).toList());
    }

    private static PartitionTrace trace(String sql) {
        return lake.engine
                .increments(
                        new Select(sql.replace('~', '\n'), new Scope(TABLES, VIEWS, null), false, schema -> schema),
                        new Cancellation())
                .trace(List.of(new PartitionTerm(PartitionTerm.Transform.IDENTITY, 0, "p")))
                .proof();
    }
}
