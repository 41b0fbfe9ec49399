package dev.assay.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine;
import dev.assay.stored.VerdictFormats;
import dev.assay.tables.Stamp;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives one batch its verdict. */
final class Promotion {
    private final Attempt attempt;
    private final BronzeBatch batch;
    private final Gate gate;

    /** What becomes of a batch that another run has blocked. */
    enum IfBlocked {
        KEEP_VERDICT,
        JUDGE_AGAIN
    }

    Promotion(Attempt attempt, BronzeBatch batch) {
        this.attempt = attempt;
        this.batch = batch;
        this.gate = new Gate(attempt.major, batch, attempt.order);
    }

    /**
     * @param unmet the checks that kept the table from coming under the current contract, if it is not; as warnings
     *     where the batch is judged by the version that the table is still under
     */
    Verdict run(IfBlocked ifBlocked, List<Check> unmet) {
        Optional<Verdict> earlier = attempt.recorded(batch.batchId());
        if (earlier.isPresent()) {
            if (ifBlocked == IfBlocked.KEEP_VERDICT
                    || !earlier.get().blocked()
                    || attempt.order.runId().equals(earlier.get().runId())) {
                return earlier.get();
            }
            attempt.clearRejects(batch.batchId());
        }
        Succession succession = new Succession(attempt, batch);
        if (succession.isOvertaken()) {
            Verdict late = gate.verdict(RowCounts.blocked(batch.rows(), 0)).withdrawnBy(attempt.order.runId());
            attempt.publishRejects(List.of(late));
            return late;
        }
        if (attempt.isUnderCurrentContract()) {
            gate.onTable(unmet);
            if (!batch.amends()) {
                gate.onDeviations(attempt.engine
                        .inspector(attempt.order.cancellation())
                        .deviations(attempt.dataset, attempt.accepted.rowsWithIds(List.of(batch.batchId()))));
            }
            gate.onColumns();
        } else {
            gate.onTableLeftBehind(unmet);
        }
        Verdict verdict = gate.isShut()
                ? gate.verdict(RowCounts.blocked(batch.rows(), 0))
                : batch.amends() ? new Amending(attempt, batch, gate).judge() : judgeFiles(succession);
        List<Verdict> verdicts = succession.conclude(verdict);
        if (verdict.blocked()) {
            attempt.publishRejects(verdicts);
        } else {
            attempt.publish(
                    verdicts,
                    Map.of(
                            Stamp.BATCH_ID,
                            Long.toString(batch.batchId()),
                            Stamp.VERDICT,
                            VerdictFormats.VERDICT.write(verdict)));
        }
        return verdict;
    }

    private Verdict judgeFiles(Succession succession) {
        try (BatchChecks checks = new BatchChecks(attempt, batch, gate)) {
            return judgeRows(succession, checks);
        }
    }

    private Verdict judgeRows(Succession succession, BatchChecks checks) {
        long rejected;
        long erased;
        CheckedRows.Merged merged;
        Engine.BronzeRows bronze = attempt.accepted.rowsWithIds(List.of(batch.batchId()));
        if (bronze.losses().thinned().contains(batch.batchId())) {
            throw new AssayException(
                    ErrorCode.ROWS_EXPIRED,
                    "Rows of batch " + batch.batchId()
                            + " have outlived the contract's retention, so it cannot be judged again. Load the file with --again.");
        }
        try (CheckedRows rows = attempt.check(bronze, false)) {
            Audit.require(attempt.silver, "rows of the batch in bronze", rows.rows(), batch.rows());
            rejected = rows.rejectedRows();
            erased = rows.erasedRows();
            gate.noteConventions(rows.conventions());
            if (rejected > 0) {
                rows.stageRejected(attempt.quarantine);
                Audit.require(attempt.quarantine, "staged rows", attempt.quarantine.stagedRows(), rejected);
                gate.onRejects(rejected - rows.totalRows(), rows.orphanRows(), rows.brokenRules());
            }
            if (gate.isShut()) {
                return gate.verdict(RowCounts.blocked(batch.rows(), rejected));
            }
            merged = succession.stage(rows);
            checks.takeFrom(rows);
        }
        merged = succession.complete(merged);
        checks.run(merged);
        return gate.verdict(
                gate.isShut()
                        ? RowCounts.blocked(batch.rows(), rejected)
                        : new RowCounts(
                                batch.rows(),
                                merged.inserted(),
                                merged.updated(),
                                merged.deleted(),
                                merged.unchanged(),
                                merged.superseded(),
                                rejected,
                                erased,
                                0,
                                merged.removed()));
    }
}
