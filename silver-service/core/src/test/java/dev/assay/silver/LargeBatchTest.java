package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.RowCounts;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.DuckDbEngine;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeBatchTest {
    /** With their twelve fields, more than the memory below holds. */
    private static final int FILLER_ROWS = 1_200_000;

    @TempDir
    Path folder;

    @Test
    void aBatchThatDoesNotFitInMemoryIsCheckedAndMergedLikeAnyOther() {
        TestLake lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("deleteWhen: \"state = 'd'\""),
                        "name: id, logicalType: integer, primaryKey: true",
                        "name: state, logicalType: string",
                        "name: amount, logicalType: number, physicalType: 'DECIMAL(20,2)'",
                        "name: share, logicalType: number",
                        "name: paid, logicalType: boolean",
                        "name: due, logicalType: date",
                        "name: seen, logicalType: timestamp",
                        "name: opens, logicalType: time",
                        "name: tags, logicalType: array, items: {logicalType: string}");
        lake.engine = new DuckDbEngine(new EngineSettings(lake.settings.scratch(), "220MB"));
        lake.load("id,state\n1,old\n2,old\n");

        RowCounts rows = lake.load("""
                        id,state,amount,share,paid,due,seen,opens,tags
                        1,d,,,,,,,
                        2,first,,,,,,,
                        3,bad,much,,,,,,
                        2,last,123456789012345678.90,0.1,true,2026-01-02,2026-01-02T03:04:05.678901Z,23:59:59,"[""a""]"
                        """
                        + IntStream.range(10, 10 + FILLER_ROWS)
                                .mapToObj(id -> id + ",,,,,,,,\n")
                                .collect(Collectors.joining()))
                .rows();

        assertThat(rows).isEqualTo(new RowCounts(FILLER_ROWS + 4, FILLER_ROWS, 1, 1, 0, 1, 1, 0, 0, 0));
        assertThat(lake.rows("FROM silver.t_v1 WHERE id < 10"))
                .containsExactly(
                        "2|last|123456789012345678.90|0.1|true|2026-01-02|2026-01-02 03:04:05.678901+00|23:59:59|[\"a\"]|2|4");
        assertThat(lake.rows("SELECT id, amount, _row FROM quarantine.t_v1")).containsExactly("3|much|3");
    }

    @Test
    void aFewRowsFindTheirKeysInALargeTable() {
        TestLake lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("sequenceBy: seq"),
                        "name: seq, logicalType: integer",
                        "name: id, logicalType: string, primaryKey: true");
        lake.load("id,seq\n"
                + IntStream.range(1_000_000, 2_000_000)
                        .mapToObj(id -> "customer-" + id + ",5\n")
                        .collect(Collectors.joining())
                + "it's,5\n");
        lake.load("id,seq\ncustomer-1500000,6\n");

        // Two at a time, since more would be found by one scan of so few row groups.
        assertThat(lake.load("id,seq\nit's,7\ncustomer-1500000,7\n").rows())
                .isEqualTo(new RowCounts(2, 0, 2, 0, 0, 0, 0, 0, 0, 0));
        assertThat(lake.load("id,seq\ncustomer-1999999,7\ncustomer-1,7\n").rows())
                .isEqualTo(new RowCounts(2, 1, 1, 0, 0, 0, 0, 0, 0, 0));
        assertThat(lake.load("id,seq\ncustomer-1000000,4\ncustomer-1000001,5\n").rows())
                .isEqualTo(new RowCounts(2, 0, 0, 0, 1, 1, 0, 0, 0, 0));
        assertThat(lake.rows("SELECT seq, count(*), min(id), max(id) FROM silver.t_v1 GROUP BY seq ORDER BY seq"))
                .containsExactly("5|999998|customer-1000000|customer-1999998", "7|4|customer-1|it's");
    }

    @Test
    void memoryNeedHaveNoLimit() {
        TestLake lake = new TestLake(folder).lenient("name: id, logicalType: integer");
        lake.engine = new DuckDbEngine(new EngineSettings(lake.settings.scratch(), "-1"));
        assertThat(lake.load("id\n1\n").rows().inserted()).isOne();
    }
}
