package dev.assay.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Substitution;
import dev.assay.api.batches.Verdict;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.CheckedRows.Merged;
import dev.assay.engine.Engine;
import dev.assay.quality.TableRules;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Judges a batch of corrections or dismissals. The rejects that it settles leave the quarantine, and a correction that
 * is itself bad takes the place of its reject there. While its base is not accepted, its good rows are held.
 */
final class Amending {
    private final Attempt attempt;
    private final BronzeBatch batch;
    private final Substitution what;
    private final Gate gate;
    private final Restaging restaging;
    private final AcceptedBatches after;
    private Merged merged = Merged.NOTHING;
    private long rejected;
    private long erased;

    Amending(Attempt attempt, BronzeBatch batch, Gate gate) {
        this.attempt = attempt;
        this.batch = batch;
        this.what = Objects.requireNonNull(batch.substitution());
        this.gate = gate;
        this.restaging = new Restaging(attempt);
        this.after = attempt.accepted.with(batch);
    }

    Verdict judge() {
        Optional<Verdict> base = attempt.recorded(what.of());
        boolean live = base.filter(Verdict::accepted).isPresent();
        if (live || base.filter(Verdict::blocked).isPresent()) {
            settle(live);
        }
        if (gate.isShut()) {
            attempt.quarantine.discardRows();
        } else {
            restaging.confirm();
        }
        if (gate.isShut() || (!live && corrects())) {
            return gate.verdict(RowCounts.blocked(batch.rows(), rejected));
        }
        long counted = merged.inserted() + merged.updated() + merged.deleted() + merged.unchanged() + rejected + erased;
        return gate.verdict(new RowCounts(
                batch.rows(),
                merged.inserted(),
                merged.updated(),
                merged.deleted(),
                merged.unchanged(),
                batch.rows() - counted,
                rejected,
                erased,
                0,
                merged.removed()));
    }

    private void settle(boolean live) {
        Engine.BronzeRows place = after.rowsWithIds(List.of(what.of()));
        attempt.engine.rejects(attempt.order.cancellation()).stageSettled(attempt.quarantine, place);
        boolean anew = live && reachesOtherRows();
        if (corrects()) {
            judgeCorrections(place.only(batch.batchId()), live);
        }
        if (!live || gate.isShut()) {
            return;
        }
        if (anew) {
            merged = restaging.stage(after, merged, List.of(batch.batchId()));
            gate.onRemovals(merged.removed(), attempt.storedRows());
        } else {
            attempt.audit().merge(attempt.silver, merged);
        }
        // A dismissal is never kept from tidying the quarantine by a rule that the table already fails.
        if (attempt.silver.changesRows()) {
            gate.onTable(attempt.gates(TableRules::forRebuild));
        }
    }

    private void judgeCorrections(Engine.BronzeRows corrections, boolean live) {
        try (CheckedRows rows = attempt.check(corrections, false)) {
            rejected = rows.rejectedRows();
            erased = rows.erasedRows();
            if (rejected > 0) {
                rows.stageRejected(attempt.quarantine);
                Audit.require(attempt.quarantine, "staged rows", attempt.quarantine.stagedRows(), rejected);
                gate.onRejects(rejected, rows.orphanRows(), rows.brokenRules());
            }
            if (live && !gate.isShut() && rows.rows() > rejected + erased) {
                merged = rows.stageAdmission(attempt.transactions, after);
            }
        }
    }

    /**
     * A row that another major rejected may be in this one's silver. A corrected key changes what a snapshot lacks. And
     * where a dataset refers to itself, a row may have been a parent while it waited.
     */
    private boolean reachesOtherRows() {
        return attempt.quarantine.stagedDeletes() != batch.rows()
                || (corrects() && attempt.dataset.load().mode() == LoadSettings.Mode.SNAPSHOT)
                || attempt.dataset.enforcedKeys().stream()
                        .anyMatch(key -> key.parent().equals(attempt.dataset.name()));
    }

    private boolean corrects() {
        return what.kind() == Substitution.Kind.CORRECTIONS;
    }
}
