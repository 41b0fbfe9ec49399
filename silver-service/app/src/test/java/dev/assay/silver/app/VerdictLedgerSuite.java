package dev.assay.silver.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.engine.Arrival;
import dev.assay.engine.Profile;
import dev.assay.silver.VerdictLedger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What silver relies on in any ledger. The tests of its rules use the one in memory, so the two must agree. */
abstract class VerdictLedgerSuite {
    private static final Instant NOON = Instant.parse("2026-05-01T12:00:00.123456Z");

    abstract VerdictLedger ledger();

    static Verdict verdict(String dataset, int major, long batchId, Verdict.Status status, Rejection... rejections) {
        return new Verdict(
                dataset,
                major,
                batchId,
                NOON.plusSeconds(batchId),
                major + ".0.0",
                "run",
                status,
                null,
                RowCounts.NONE,
                0,
                0,
                List.of(rejections),
                List.of(),
                List.of("extra"),
                List.of(),
                List.of());
    }

    static Verdict published(int major, long batchId) {
        return verdict("orders", major, batchId, Verdict.Status.PUBLISHED);
    }

    /** Its number of rows tells it from the others. */
    static Profile measured(long rows) {
        return new Profile(
                rows, rows, List.of(new Profile.Column("amount", 1, null, Map.of(), null)), List.of(), List.of());
    }

    @Test
    void aVerdictIsFoundAsItWasGivenAndOnlyUnderItsOwnDatasetMajorAndBatch() {
        Verdict given = verdict(
                "orders",
                1,
                7,
                Verdict.Status.BLOCKED,
                new Rejection("amount", "not a number", 2, 5, "n/a \"ü\"", List.of()));

        ledger().record(1, List.of(given));

        assertThat(ledger().find("orders", 1, 7)).contains(given);
        assertThat(ledger().find("orders", 2, 7)).isEmpty();
        assertThat(ledger().find("orders", 1, 8)).isEmpty();
        assertThat(ledger().find("refunds", 1, 7)).isEmpty();
    }

    @Test
    void onlyALaterCommitChangesAVerdict() {
        Verdict reverted = published(1, 1).withdrawnBy("revert");
        ledger().record(4, List.of(published(1, 1)));
        ledger().record(5, List.of(reverted));

        ledger().record(4, List.of(published(1, 1)));
        ledger().record(5, List.of(published(1, 1)));

        assertThat(ledger().find("orders", 1, 1)).contains(reverted);
        assertThat(ledger().accepted("orders", 1, 0)).isEmpty();
    }

    @Test
    void aMajorIsMadeOfItsPublishedAndInheritedBatchesInTheirOrder() {
        ledger().record(
                        1,
                        List.of(
                                published(2, 6),
                                verdict("orders", 2, 5, Verdict.Status.VOID),
                                verdict("orders", 2, 4, Verdict.Status.EXPIRED),
                                verdict("orders", 2, 3, Verdict.Status.BLOCKED),
                                verdict("orders", 2, 2, Verdict.Status.REVERTED),
                                verdict("orders", 2, 1, Verdict.Status.INHERITED),
                                published(1, 7),
                                verdict("refunds", 2, 8, Verdict.Status.PUBLISHED),
                                verdict("refunds", 2, 9, Verdict.Status.BLOCKED)));

        assertThat(ledger().accepted("orders", 2, 0))
                .containsExactly(new Arrival(1, NOON.plusSeconds(1)), new Arrival(6, NOON.plusSeconds(6)));
        assertThat(Arrival.ids(ledger().accepted("orders", 2, 1))).containsExactly(6L);
        assertThat(ledger().blocked("orders", 2)).containsExactly(3L);
        assertThat(ledger().blocked("orders", 1)).isEmpty();
    }

    @Test
    void theMajorBeforeIsTheNearestThatHasGivenAVerdict() {
        ledger().record(
                        1,
                        List.of(
                                published(0, 1),
                                published(1, 1),
                                published(3, 1),
                                verdict("refunds", 2, 1, Verdict.Status.PUBLISHED)));

        assertThat(ledger().majorBefore("orders", 3)).contains(1);
        assertThat(ledger().majorBefore("orders", 0)).isEmpty();
    }

    @Test
    void theBaselineIsTheNewestAcceptedBatchesAndMayLeaveOutTheSmallOnes() {
        ledger().record(
                        1,
                        List.of(
                                published(1, 1),
                                published(1, 2),
                                published(1, 3),
                                verdict("orders", 1, 4, Verdict.Status.BLOCKED)));
        ledger().saveProfile("orders", 1, 1, measured(100));
        ledger().saveProfile("orders", 1, 2, measured(200));
        ledger().saveProfile("orders", 1, 3, Profile.Taken.ofSize(3).profile());
        ledger().saveProfile("orders", 1, 4, measured(400));

        assertThat(ledger().profiles("orders", 1, false, 2)).map(Profile::rows).containsExactly(3L, 200L);
        assertThat(ledger().profiles("orders", 1, true, 2)).containsExactly(measured(200), measured(100));
    }

    @Test
    void aMajorTakesItsOwnLatestProfileOrElseAnEarlierMajorsButNeverALaterOnes() {
        ledger().record(1, List.of(published(2, 1), published(2, 2), published(2, 3)));
        ledger().saveProfile("orders", 1, 1, measured(11));
        ledger().saveProfile("orders", 1, 2, measured(12));
        ledger().saveProfile("orders", 2, 2, measured(1));
        ledger().saveProfile("orders", 2, 2, measured(22));
        ledger().saveProfile("orders", 3, 3, measured(33));

        assertThat(ledger().profiles("orders", 2, true, 10)).map(Profile::rows).containsExactly(22L, 11L);
    }
}
