package dev.assay.silver;

import dev.assay.contracts.model.LoadSettings;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.CheckedRows.Merged;
import dev.assay.tables.TableTransaction;
import java.util.ArrayList;
import java.util.List;

/**
 * Stages a major's tables anew for a batch that takes accepted rows out of them. Silver keeps only a key's winner, so
 * what such rows had beaten or removed can only be found in bronze.
 */
final class Restaging {
    private final Attempt attempt;
    private boolean staged;

    Restaging(Attempt attempt) {
        this.attempt = attempt;
    }

    /**
     * Takes the place of whatever the attempt has staged.
     *
     * @param merged what the batch's own rows do to their keys
     * @param judged the batches that this change gives a verdict
     * @return the same, with all the keys that the table loses if it is one of snapshots
     */
    Merged stage(AcceptedBatches after, Merged merged, List<Long> judged) {
        staged = true;
        attempt.tables().forEach(TableTransaction::discardRows);
        attempt.tables().stream()
                .filter(table -> table != attempt.quarantine)
                .forEach(TableTransaction::replaceAllRows);

        List<Long> blocked = new ArrayList<>(attempt.ledger.blocked(after.dataset(), after.major()));
        blocked.removeAll(judged);
        long kept;
        try (CheckedRows rows = attempt.check(after.rowsOf(after.batchesAfter(0)), true)) {
            kept = new Rebuilding(attempt).stageAll(rows, after, blocked);
        }
        long lost = attempt.storedRows() + merged.inserted() - merged.deleted() - kept;
        return merged.withRemoved(
                attempt.dataset.load().mode() == LoadSettings.Mode.SNAPSHOT ? Math.max(merged.removed(), lost) : 0);
    }

    boolean isStaged() {
        return staged;
    }

    /** Not before the batch has passed: a blocked one publishes the quarantine too, and must leave the rest of it. */
    void confirm() {
        if (staged) {
            attempt.quarantine.replaceAllRows();
        }
    }
}
