package dev.assay.silver.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.lineage.BatchSet;
import dev.assay.core.Cancellation;
import dev.assay.engine.Arrival;
import dev.assay.ingest.bronze.BronzeThinning;
import dev.assay.silver.Order;
import dev.assay.silver.Substitutes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RetentionByColumnTest extends People {
    private static final String CLOSED = "name: closed, logicalType: date";

    /** Takes what is from before 2020, as the upkeep would. */
    private BronzeThinning.Thinned thin(long landedThrough, boolean dryRun) {
        BronzeThinning.Thinned thinned = new BronzeThinning(lake.lake, lake.engine, new Cancellation())
                .run(
                        List.of(new BronzeThinning.Retention(
                                lake.major.dataset(),
                                1,
                                "closed",
                                Instant.parse("2020-01-01T12:00:00Z"),
                                BatchSet.EMPTY.withAll(Arrival.ids(lake.ledger.accepted("t", 1, 0))),
                                landedThrough)),
                        dryRun);
        lake.silver().expire(lake.major, 0, Order.plain("maintain"));
        return thinned;
    }

    @Test
    void aKeyGoesWithAllItsEarlierVersionsAndADryRunOnlyCounts() {
        contract(List.of("history: true"), ID, CLOSED);
        lake.load("id,closed\nA,\nB,2019-01-01\nC,\nD,2020-01-01\n");
        lake.load("id,closed\nA,2019-12-31\nB,2026-01-01\n");

        BronzeThinning.Thinned expected = thin(0, true);
        assertThat(expected.rows()).isEqualTo(3);
        assertThat(expected.keys().get(0).rows()).isOne();
        assertSilver("id", "A", "B", "C", "D");

        assertThat(thin(0, false)).isEqualTo(expected);
        assertSilver("id", "B", "C", "D");
        assertThat(lake.rows("SELECT id FROM bronze.t ORDER BY 1")).containsExactly("B", "C", "D");
        assertThat(lake.rows("SELECT count(*) FROM silver.t_history_v1")).containsExactly("3");
        assertThat(thin(0, false).rows()).isZero();
        assertThat(lake.silver().expire(lake.major, 0, Order.plain("maintain"))).isEmpty();
    }

    @Test
    void theRestOfABatchReadsAsItDid() {
        contract(List.of(), STATUS, CLOSED, "name: eur, logicalType: integer");
        lake.load("status,closed,eur\nold,28/02/2019,10\nnew,01/03/2026,20\nnew,02/03/2026,5\nTotal,,35\n");
        assertSilver("sum(eur)", "35");

        thin(0, false);

        assertSilver("closed, eur", "2026-03-01|20", "2026-03-02|5");
    }

    @Test
    void aRejectOrARevertedBatchTakesNoKeyAndWhatHasNoValueGoesByItsBatchsAge() {
        contract(List.of(), ID, CLOSED, "name: n, logicalType: integer");
        lake.load("id,closed,n\nA,2026-01-01,1\nB,2026-01-01,1\nC,,1\n");
        lake.load("id,closed,n\nA,2019-01-01,x\nD,soon,1\nE,2026-01-01,x\n");
        lake.load("id,closed,n\nB,1970-01-01,2\n");
        lake.silver().revert(lake.major, 3, Order.plain("revert"));

        assertThat(thin(0, false).rowsByBatch()).isEqualTo(Map.of(2L, 1L));
        assertThat(thin(3, false).rowsByBatch()).isEqualTo(Map.of(2L, 1L, 3L, 1L));

        assertSilver("id", "A", "B", "C");
        assertThat(lake.rows("SELECT id FROM quarantine.t_v1")).containsExactly("E");
    }

    @Test
    void aCorrectedRowGoesWithItsCorrectionAndASealedColumnServesToo() {
        contract(List.of(), ID, WHO, CLOSED + ", customProperties: {pii: true}");
        lake.load("id,who,closed\nA,ada,never\nB,bob,2026-01-01\n");
        new Substitutes(lake).fix("_batch_id,_row,closed\n1,1,2019-01-01\n");

        thin(0, false);

        assertSilver("id", "B");
        assertThat(lake.rows("SELECT who FROM bronze.t")).containsExactly("bob");
    }

    @Test
    void theChildrenOfAnExpiredRowStayAndAnOrphanStaysOne() {
        contract(List.of(), ID, CLOSED);
        lake.load("id,closed\nA,2019-01-01\nB,\n");
        lake.dataset("u");
        contract(List.of(), "name: parent, logicalType: string, relationships: [{to: t.id}]");
        lake.load("parent\nA\nB\nC\n");

        lake.dataset("t");
        thin(0, false);

        lake.dataset("u");
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        assertSilver("parent", "A", "B");
    }

    @Test
    void theValuesOfARowThatExpiredLatelyStillLeadToTheirGuestRows() {
        contract(List.of(), ID, WHO, EMAIL, CLOSED);
        lake.load("id,who,email,closed\nA,ada,ada@example.com,2019-01-01\nB,,ada@example.com,\nC,bob,,\n");
        thin(0, false);

        lake.erase("ada");

        assertSilver("id", "C");
    }

    @Test
    void aDryRunByAgeCountsTheKeysThatNoLaterBatchHasRepeated() {
        contract(List.of(), ID, STATUS);
        lake.load("id,status\nA,x\nB,x\nC,x\n");
        lake.load("id,status\nA,x\n");

        assertThat(lake.silver().keysToExpire(lake.major, 1, Order.plain("maintain")))
                .isEqualTo(2);
        assertSilver("id", "A", "B", "C");
    }
}
