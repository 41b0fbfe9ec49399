package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.query.PublishedVersion;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import dev.assay.tables.TableHistory;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VersionsTest {
    private static final TableName SILVER = TableName.parse("silver.t_v1");
    private static final TableName GOLD = TableName.parse("gold.m");
    private static final String KEY = "name: id, logicalType: integer, primaryKey: true";
    private static final String NUMBER = "name: n, logicalType: integer";
    private static final String TOTAL = "SELECT max(n) AS top FROM silver.t_v1";
    private static final String RESHAPED = "SELECT 'x' || max(n) AS top, 1 AS more FROM silver.t_v1";

    private TestLake lake;
    private Rollbacks rollbacks;

    @BeforeEach
    void makeLake(@TempDir Path folder) {
        lake = new TestLake(folder).lenient(KEY, NUMBER);
        rollbacks = new Rollbacks(lake.lake, lake.engine);
    }

    @Test
    void aTableIsReadWithTheRowsAndColumnsOfThatTime() {
        lake.silver().conform(lake.major, Order.plain("apply"));
        Instant empty = moment();
        lake.load("id,n\n1,10\n2,20\n");
        Instant first = moment();
        lake.contract("1.0.1", List.of("maxRejectedPercent: 100"), KEY, NUMBER, "name: s, logicalType: string");
        lake.silver().conform(lake.major, Order.plain("apply"));
        Instant widened = moment();
        lake.load("id,n,s\n1,11,a\n");
        Instant updated = moment();
        lake.load("id,n,s\n2,21,b\n");

        assertThat(asOf(SILVER, first)).containsExactly("[1, 10, 1, 1]", "[2, 20, 1, 2]");
        assertThat(asOf(SILVER, widened)).containsExactly("[1, 10, null, 1, 1]", "[2, 20, null, 1, 2]");
        assertThat(asOf(SILVER, updated)).containsExactly("[1, 11, a, 2, 1]", "[2, 20, null, 1, 2]");
        assertThatThrownBy(() -> asOf(SILVER, empty)).hasMessageContainingAll("had no version at", "its first is of");
        PublishedVersion newest = history(SILVER).versions().get(0);
        assertThat(newest.batchId()).isEqualTo(3);
        assertThat(newest.rows()).isEqualTo(2);
        assertThat(asOf(SILVER, newest.publishedAt())).contains("[2, 21, b, 3, 1]");
    }

    @Test
    void aRollbackIsANewVersionAndHoldsUntilALaterApply() {
        lake.load("id,n\n1,10\n");
        lake.build("gold.m", TOTAL);
        lake.load("id,n\n1,11\n");
        lake.build("gold.m", RESHAPED);
        Instant bad = moment();

        rollBack(1, "run-a");
        rollBack(1, "run-a");

        assertThat(lake.rows("FROM gold.m")).containsExactly("10");
        assertThat(asOf(GOLD, bad)).containsExactly("[x11, 1]");
        assertThat(history(GOLD).versions())
                .extracting(PublishedVersion::rollback)
                .containsExactly(new PublishedVersion.Restored(1, "run-a", "why"), null, null);
        rollbacks.release(GOLD, bad, new Cancellation());
        assertThat(lake.build("gold.m", RESHAPED).status()).isEqualTo(Status.HELD);

        rollbacks.release(GOLD, moment(), new Cancellation());
        rollBack(1, "run-a");
        assertThat(lake.build("gold.m", RESHAPED).status()).isEqualTo(Status.BUILT);
        assertThat(lake.rows("FROM gold.m")).containsExactly("x11|1");
    }

    @Test
    void aRollbackCanBeRolledBackAndAnUnknownVersionChangesNothing() {
        lake.load("id,n\n1,10\n");
        assertThatThrownBy(() -> rollBack(1, "run-a")).hasMessageContaining("never built");
        lake.build("gold.m", TOTAL);
        lake.build("gold.m", RESHAPED);
        assertThatThrownBy(() -> rollBack(9, "run-b")).hasMessageContaining("has no version 9");
        assertThat(Rollbacks.holding(lake.lake.get(GOLD))).isEmpty();

        rollBack(1, "run-c");
        rollBack(Long.parseLong(history(GOLD).versions().get(1).snapshotId()), "run-d");

        assertThat(lake.rows("FROM gold.m")).containsExactly("x10|1");
        assertThat(history(GOLD).newest().orElseThrow().rollback().to()).isEqualTo(2);
    }

    private void rollBack(long version, String runId) {
        rollbacks.rollBack(new RollbackRequest(GOLD, version, "why", null), runId, new Cancellation());
    }

    private TableHistory history(TableName table) {
        return new TableHistory(lake.lake.get(table));
    }

    private List<String> asOf(TableName table, Instant time) {
        List<String> rows = new ArrayList<>();
        try (UserSql select = UserSql.bind(
                lake.settings,
                new Cancellation(),
                "FROM " + table + " ORDER BY 1",
                Map.of(table, history(table).asOf(time).files()))) {
            select.forEachRow(cells -> rows.add(cells.toString()));
        }
        return rows;
    }

    /** A time that no commit shares: Iceberg's are in milliseconds. */
    private static Instant moment() {
        Instant now = Instant.now();
        while (System.currentTimeMillis() <= now.toEpochMilli()) {
            Thread.onSpinWait();
        }
        return now;
    }
}
