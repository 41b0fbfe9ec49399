package dev.assay.cli.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.Run;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunTextTest {
    private static Verdict published(String dataset, long batchId, RowCounts rows) {
        return new Verdict(
                dataset,
                1,
                batchId,
                Instant.EPOCH,
                "1.0.0",
                "r",
                Verdict.Status.PUBLISHED,
                null,
                rows,
                0,
                0,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
    }

    private static Verdict inserted(String dataset, long batchId, long rows) {
        return published(dataset, batchId, new RowCounts(rows, rows, 0, 0, 0, 0, 0, 0, 0, 0));
    }

    private static Rebuilt rebuilt(String table, Rebuilt.Cause cause, long rows) {
        return new Rebuilt(TableName.parse(table), cause, "1.0.0", rows, 0, 0, List.of(), List.of());
    }

    /** About batch 15 of child. */
    private static Run run(Run.Kind kind, List<Rebuilt> rebuilt, Verdict... verdicts) {
        return new Run(
                "r",
                kind,
                Run.Status.PUBLISHED,
                Run.Step.GOLD,
                "child",
                15L,
                null,
                null,
                null,
                null,
                Instant.EPOCH,
                Instant.EPOCH,
                List.of(),
                null,
                List.of(verdicts),
                rebuilt,
                List.of(),
                null,
                List.of(),
                null,
                List.of(),
                null);
    }

    @Test
    void aListedRunHasTheRowsOfTheAskedDatasetOrOfItsOwnBatch() {
        Run run = run(
                Run.Kind.PROMOTE,
                List.of(),
                inserted("parent", 15, 7),
                inserted("child", 14, 9),
                inserted("child", 15, 2));

        assertThat(RunText.rows(run, null)).isEqualTo("2 rows read: 2 inserted");
        assertThat(RunText.rows(run, "parent")).isEqualTo("7 rows read: 7 inserted");
    }

    @Test
    void aRevertInsertsNothingAndNamesEachTableOnce() {
        Run run = run(
                Run.Kind.REVERT,
                List.of(
                        rebuilt("silver.parent_v1", Rebuilt.Cause.REVERT, 5),
                        rebuilt("silver.child_v1", Rebuilt.Cause.REVERT, 4),
                        rebuilt("silver.child_v1", Rebuilt.Cause.REBUILD, 3)),
                inserted("child", 15, 2).withdrawnBy("r"));

        assertThat(RunText.rows(run, null)).isEqualTo("a batch of 2 rows taken out");
        assertThat(RunText.tables(run))
                .containsExactly(
                        "  silver.parent_v1: built from bronze under 1.0.0, 5 rows, 0 in quarantine",
                        "  silver.child_v1: built from bronze under 1.0.0, 3 rows, 0 in quarantine");
    }

    @Test
    void correctionsThatWaitAreNotCalledPublished() {
        assertThat(RunText.of(run(Run.Kind.PROMOTE, List.of(), published("child", 15, RowCounts.blocked(2, 0))))
                        .get(0))
                .startsWith("accepted  child, batch 15: its rows are held until");
    }

    @Test
    void aBatchThatItsDeliveryHoldsIsBlockedAndThenGivenUp() {
        Verdict held = inserted("child", 15, 2).heldBackSince("r", 2, "its delivery is");

        assertThat(RunText.of(run(Run.Kind.PROMOTE, List.of(), held)).get(0))
                .isEqualTo("blocked  child, batch 15: its delivery is.");
        assertThat(RunText.of(run(Run.Kind.REVERT, List.of(), held.withdrawnBy("r")))
                        .get(0))
                .startsWith("given up  child, batch 15: it was blocked, and no retry judges it again.");
    }
}
