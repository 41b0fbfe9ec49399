package dev.assay.silver;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.checks.Check;
import dev.assay.engine.Arrival;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.quality.TableRules;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks the quarantined rows of accepted batches again, and admits those that now pass. */
record Replaying(Attempt attempt) {
    Rebuilt all() {
        return replay(attempt.accepted.batchesAfter(0));
    }

    /** Empty unless an orphan's parent has come. */
    Optional<Rebuilt> orphans() {
        List<Arrival> batches = withOrphans();
        return batches.isEmpty()
                ? Optional.empty()
                : Optional.of(replay(batches)).filter(replayed -> replayed.admitted() > 0);
    }

    boolean hasOrphans() {
        return !withOrphans().isEmpty();
    }

    private List<Arrival> withOrphans() {
        List<Long> waiting = attempt
                .engine
                .batchesRejectedOnlyFor(
                        attempt.quarantine.baseFiles(),
                        ForeignKeys.reasons(attempt.dataset),
                        attempt.order.cancellation())
                .stream()
                .map(attempt.accepted.places()::baseOf)
                .toList();
        return waiting.isEmpty()
                ? List.of()
                : attempt.accepted.batchesAfter(0).stream()
                        .filter(batch -> waiting.contains(batch.batchId()))
                        .toList();
    }

    private Rebuilt replay(List<Arrival> batches) {
        PlannedFiles quarantined = attempt.quarantine.baseFiles();
        BronzeRows bronze = attempt.accepted.rowsOf(batches);
        try (CheckedRows rows = attempt.check(bronze.within(quarantined), false)) {
            long admitted = rows.rows() - rows.rejectedRows() - rows.erasedRows();
            rows.stageChangedRejects(attempt.quarantine);
            Audit.require(
                    attempt.quarantine,
                    "rows that leave it",
                    attempt.quarantine.stagedDeletes() - attempt.quarantine.stagedRows(),
                    admitted + rows.erasedRows());
            List<Check> checks = List.of();
            if (admitted > 0) {
                attempt.audit().merge(attempt.silver, rows.stageAdmission(attempt.transactions, attempt.accepted));
                checks = attempt.gates(TableRules::forRebuild);
            }
            Rebuilt replayed = new Rebuilt(
                    attempt.major.silver(),
                    Rebuilt.Cause.REPLAY,
                    attempt.major.version().toString(),
                    attempt.storedRows() + attempt.silver.stagedRows() - attempt.silver.stagedDeletes(),
                    admitted,
                    rows.rejectedRows(),
                    CheckedRows.rejections(rows.brokenRules()),
                    checks);
            if (admitted > 0 && !replayed.blocked()) {
                attempt.publish(List.of(), Map.of());
            } else if (admitted == 0 && attempt.quarantine.changesRows()) {
                attempt.publishRejects(List.of());
            }
            return replayed;
        }
    }
}
