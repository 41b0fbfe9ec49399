package dev.assay.lakehouse.silver;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Rebuilt.Cause;
import dev.assay.api.batches.Verdict;
import dev.assay.api.upkeep.Tidied;
import dev.assay.lakehouse.engine.Arrival;
import dev.assay.lakehouse.engine.CheckedRows;
import dev.assay.lakehouse.rules.TableRules;
import dev.assay.lakehouse.tables.Forgetting;
import dev.assay.lakehouse.tables.Layouts;
import dev.assay.lakehouse.tables.PersonalTables;
import dev.assay.lakehouse.tables.TableDraft;
import dev.assay.lakehouse.upkeep.FileCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Builds a major's tables again from its accepted batches. Budgets are not judged again, but the table's rules are. */
record Rebuilding(Attempt attempt) {
    private static final String FINGERPRINT = "assay.contract-fingerprint";
    private static final String PRIVACY = "assay.privacy";

    /** Brings the tables under the current contract; empty if their rows could stay. */
    Optional<Rebuilt> conform() {
        if (attempt.isUnderCurrentContract()) {
            return Optional.empty();
        }
        List<Verdict> inherited = hasSameRules() ? List.of() : inherited();
        if (hasSameRules() || (batchesWith(inherited).isEmpty() && attempt.neverHadRows())) {
            reshape();
            attempt.commit(attempt.followers(), List.of());
            return Optional.empty();
        }
        return Optional.of(build(Cause.CONTRACT, inherited));
    }

    /** Empty if nothing was ever accepted. */
    Optional<Rebuilt> rebuild() {
        if (!hasSameRules()) {
            return conform();
        }
        return batchesWith(List.of()).isEmpty() ? Optional.empty() : Optional.of(build(Cause.REBUILD, List.of()));
    }

    /** Takes a batch out. One that was blocked leaves only the quarantine, and then nothing is rebuilt. */
    Optional<Rebuilt> withdraw(Verdict verdict) {
        List<Verdict> withdrawn = List.of(verdict.withdrawnBy(attempt.order.runId()));
        if (verdict.accepted()) {
            return Optional.of(build(Cause.REVERT, withdrawn));
        }
        if (verdict.blocked()) {
            attempt.clearRejects(verdict.batchId());
            attempt.publishRejects(withdrawn);
        }
        return Optional.empty();
    }

    /** Takes out the batches up to this one. Empty if it has none of them. */
    Optional<Rebuilt> expire(long batchId) {
        List<Verdict> expired = Stream.concat(
                        Arrival.ids(attempt.accepted.withIdsAbove(0)).stream(), blocked().stream())
                .filter(id -> id <= batchId)
                .flatMap(id -> attempt.recorded(id).stream())
                .map(verdict -> verdict.expiredBy(attempt.order.runId()))
                .toList();
        return expired.isEmpty() ? Optional.empty() : Optional.of(build(Cause.RETENTION, expired));
    }

    Rebuilt erase(Consumer<Tidied> removed) {
        return build(Cause.ERASURE, hasSameRules() ? List.of() : inherited(), removed);
    }

    private List<Long> blocked() {
        return attempt.ledger.blocked(
                attempt.dataset.name(), attempt.major.version().major());
    }

    private Rebuilt build(Cause cause, List<Verdict> verdicts) {
        return build(cause, verdicts, removed -> {});
    }

    private Rebuilt build(Cause cause, List<Verdict> verdicts, Consumer<Tidied> removed) {
        // Older versions would go on showing what is now erased, sealed or masked.
        boolean forgets = cause == Cause.ERASURE
                || (attempt.dataset.isPersonal()
                        && !attempt.property(PRIVACY).equals(Optional.of(attempt.major.privacy())));
        reshape();
        List<Forgetting> past =
                forgets ? attempt.tables().stream().map(Forgetting::everything).toList() : List.of();
        Rebuilt rebuilt = stage(cause, verdicts);
        if (!rebuilt.blocked()) {
            attempt.publish(verdicts, Map.of());
            past.forEach(table -> removed.accept(table.finish()));
            attempt.dropUnusedCompanions();
        }
        return rebuilt;
    }

    /** Stages what a rebuild would publish. False, with nothing staged, if the tables are under other rules. */
    boolean rehearse() {
        if (!hasSameRules()) {
            return false;
        }
        reshape();
        stage(Cause.REBUILD, List.of());
        return true;
    }

    private Rebuilt stage(Cause cause, List<Verdict> verdicts) {
        List<Arrival> batches = batchesWith(verdicts);
        List<Long> blocked = new ArrayList<>(blocked());
        verdicts.forEach(verdict -> blocked.remove(Long.valueOf(verdict.batchId())));
        attempt.silver.replaceAllRows();
        attempt.followers().forEach(TableDraft::replaceAllRows);
        try (CheckedRows rows = attempt.check(attempt.accepted.after(verdicts).rowsOf(batches), true)) {
            rows.stageRejected(attempt.quarantine);
            Audit.require(attempt.quarantine, "staged rows", attempt.quarantine.stagedRows(), rows.rejectedRows());
            if (!blocked.isEmpty()) {
                // Only the quarantine knows these rejects. Those in a damaged file come back with a retry.
                attempt.quarantine.disregard(new FileCheck(attempt.lake, attempt.engine, attempt.order.cancellation())
                        .damaged(attempt.quarantine));
                rows.stageStoredRejects(
                        attempt.quarantine, attempt.accepted.after(verdicts).rowsWithIds(blocked));
            }
            long kept = rows.stageWhole(attempt.drafts, batches);
            attempt.audit().silver(attempt.silver, kept, 0);
            return new Rebuilt(
                    attempt.major.silver(),
                    cause,
                    attempt.major.version().toString(),
                    kept,
                    0,
                    rows.rejectedRows(),
                    CheckedRows.rejections(rows.brokenRules()),
                    attempt.gates(TableRules::forRebuild));
        }
    }

    /** Makes a new major's tables, empty and under no contract, so that it can give verdicts while its checks fail. */
    void create() {
        if (attempt.silver.base().isEmpty()) {
            shapeTables();
            attempt.commit(attempt.followers(), List.of());
        }
    }

    private void reshape() {
        shapeTables();
        attempt.silver.setProperty(Attempt.REVISION, Long.toString(attempt.major.revision()));
        attempt.silver.setProperty(PRIVACY, attempt.major.privacy());
        attempt.silver.setProperty(FINGERPRINT, attempt.major.fingerprint());
    }

    private void shapeTables() {
        attempt.silver.partitionBy(attempt.dataset.table().partitionBy());
        attempt.drafts
                .history()
                .ifPresent(
                        history -> history.partitionBy(attempt.dataset.table().partitionBy()));
        attempt.silver.reshape(Layouts.silver(attempt.dataset));
        attempt.quarantine.reshape(Layouts.quarantine(attempt.dataset));
        attempt.drafts.history().ifPresent(history -> history.reshape(Layouts.history(attempt.dataset)));
        attempt.drafts.deletes().ifPresent(deletes -> deletes.reshape(Layouts.silver(attempt.dataset)));
        if (attempt.dataset.isPersonal()) {
            attempt.tables().forEach(PersonalTables::mark);
        }
    }

    private boolean hasSameRules() {
        return attempt.property(FINGERPRINT).equals(Optional.of(attempt.major.fingerprint()));
    }

    /** The accepted batches once these verdicts are given. */
    private List<Arrival> batchesWith(List<Verdict> verdicts) {
        return attempt.accepted.after(verdicts).batchesAfter(0);
    }

    /**
     * A new major starts from the batches that the one before it accepted. Other rules under the same version mean a
     * draft that was replaced: it also takes those of them that it had blocked.
     */
    private List<Verdict> inherited() {
        String name = attempt.dataset.name();
        int number = attempt.major.version().major();
        String version = attempt.major.version().toString();
        boolean isNew = attempt.property(FINGERPRINT).isEmpty();
        return attempt.ledger.majorBefore(name, number).stream()
                .flatMap(before -> attempt.ledger.accepted(name, before, 0).stream())
                .filter(batch -> isNew
                        || attempt.recorded(batch.batchId())
                                .filter(verdict -> verdict.blocked()
                                        && verdict.contractVersion().equals(version))
                                .isPresent())
                .map(batch -> Verdict.inherited(name, number, batch.batchId(), batch.at(), version))
                .toList();
    }
}
