package dev.assay.silver;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Rebuilt.Cause;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.maintenance.Tidied;
import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Arrival;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine;
import dev.assay.engine.Losses;
import dev.assay.engine.Places;
import dev.assay.quality.TableRules;
import dev.assay.tables.Descriptions;
import dev.assay.tables.ExpireSnapshots;
import dev.assay.tables.Layouts;
import dev.assay.tables.PersonalTables;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Builds a major's tables again from its accepted batches. Their budgets are not judged again, but the table's rules are,
 * and under another contract so is what would become of the published rows.
 *
 * @param parentsHaveLeft by a revert or a change of contract, which unlike retention makes their children orphans
 */
record Rebuilding(Attempt attempt, boolean parentsHaveLeft) {
    static final String FINGERPRINT = "assay.contract-fingerprint";
    private static final String PRIVACY = "assay.privacy";

    /** Bronze's {@link Losses#thinnings} when the table was last built from it. */
    private static final String THINNINGS = "assay.thinnings";

    /** @param leaving empty if the rules are the same, or no table was published under others */
    record Staged(Rebuilt table, Optional<RowsWouldLeave> leaving) {}

    Rebuilding(Attempt attempt) {
        this(attempt, false);
    }

    /** Brings the tables under the current contract; empty if their rows could stay. */
    Optional<Rebuilt> conform() {
        if (attempt.isUnderCurrentContract()) {
            // Release 0.1.0 gave a table no descriptions.
            if (!attempt.silver.base().map(Descriptions::of).equals(Optional.of(Descriptions.of(attempt.dataset)))) {
                describe();
                attempt.commit(attempt.transactions.history().stream().toList(), List.of());
            }
            return Optional.empty();
        }
        List<Verdict> inherited = hasSameRules() ? List.of() : inherited();
        if (keepsItsRows(inherited)) {
            reshape();
            if (attempt.neverHadRows()) {
                attempt.silver.setProperty(THINNINGS, thinnings());
            }
            attempt.commit(attempt.followers(), List.of());
            return Optional.empty();
        }
        return Optional.of(build(Cause.CONTRACT, inherited));
    }

    /**
     * Stages what {@link #conform} would publish, if that takes a rebuild.
     *
     * @param afterBatch the rows of this batch and earlier ones may leave
     */
    Optional<Staged> dryRun(long afterBatch) {
        List<Verdict> inherited = hasSameRules() ? List.of() : inherited();
        if (!hasSameRules()) {
            shapeTables();
        }
        if (keepsItsRows(inherited)) {
            return Optional.empty();
        }
        if (attempt.dataset.isPersonal()) {
            // Bronze is sealed only once the contract is applied, so no cell may be copied from it.
            attempt.quarantine.reshape(Layouts.quarantine(attempt.dataset)
                    .select(ColumnNames.BATCH_ID, ColumnNames.ROW, ColumnNames.REASONS));
        }
        return Optional.of(stage(Cause.CONTRACT, inherited, List.of(), afterBatch));
    }

    /** For tables that are under their contract. Empty if nothing was ever accepted. */
    Optional<Rebuilt> rebuild() {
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

    /** Takes out the batches up to this one, and the rows that bronze has lost. Empty if it has none of either. */
    Optional<Rebuilt> expire(long batchId) {
        List<Verdict> expired = expiries(batchId);
        boolean thinned = hasSameRules()
                && attempt.silver.base().filter(this::isBehindBronze).isPresent();
        return expired.isEmpty() && !thinned ? Optional.empty() : Optional.of(build(Cause.RETENTION, expired));
    }

    /** By a rehearsal, since a row bears the first batch that brought it and says nothing of those that repeated it. */
    long keysToExpire(long batchId) {
        List<Verdict> expired = expiries(batchId);
        if (expired.isEmpty() || !hasSameRules()) {
            return 0;
        }
        reshape();
        return Math.max(
                0,
                attempt.storedRows() - stage(Cause.RETENTION, expired).table().rows());
    }

    private boolean isBehindBronze(TableVersion silver) {
        return !silver.property(THINNINGS).orElse("0").equals(thinnings());
    }

    private String thinnings() {
        return Long.toString(Losses.of(attempt.lake.find(TableName.bronze(attempt.dataset.name())))
                .thinnings());
    }

    private List<Verdict> expiries(long batchId) {
        if (batchId == 0) {
            return List.of();
        }
        Places places = attempt.accepted.places();
        return Stream.concat(Arrival.ids(attempt.accepted.withIdsAbove(0)).stream(), blocked().stream())
                // By place, or an old delivery that was mended late would outlive those that had overwritten it.
                .filter(id -> places.placeOf(id) <= batchId)
                .flatMap(id -> attempt.recorded(id).stream())
                .map(verdict -> verdict.expiredBy(attempt.order.runId()))
                .toList();
    }

    /** Empty for a new major whose checks have kept it from ever having rows. */
    Optional<Rebuilt> erase(Consumer<Tidied> removed) {
        return attempt.property(FINGERPRINT).isEmpty()
                ? Optional.empty()
                : Optional.of(build(Cause.ERASURE, hasSameRules() ? List.of() : inherited(), removed));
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
        attempt.silver.setProperty(THINNINGS, thinnings());
        List<ExpireSnapshots> past = forgets
                ? attempt.tables().stream().map(ExpireSnapshots::everything).toList()
                : List.of();
        Rebuilt staged = stage(cause, verdicts).table();
        Rebuilt rebuilt = cause == Cause.REBUILD && !parentsHaveLeft && !staged.blocked()
                ? new MovedRows(attempt).check().map(staged::with).orElse(staged)
                : staged;
        if (!rebuilt.blocked()) {
            attempt.publish(verdicts, Map.of());
            past.forEach(table -> removed.accept(table.finish()));
            attempt.dropUnusedCompanions();
        }
        return rebuilt;
    }

    /** Stages what a rebuild would publish. Empty, with nothing staged, if the tables are under other rules. */
    Optional<Rebuilt> rehearse() {
        if (!hasSameRules()) {
            return Optional.empty();
        }
        reshape();
        return Optional.of(stage(Cause.REBUILD, List.of()).table());
    }

    private Staged stage(Cause cause, List<Verdict> verdicts) {
        List<Long> blocked = new ArrayList<>(blocked());
        verdicts.forEach(verdict -> blocked.remove(Long.valueOf(verdict.batchId())));
        return stage(cause, verdicts, blocked, 0);
    }

    /** @param blocked the batches whose rejects stay in the quarantine as they are */
    private Staged stage(Cause cause, List<Verdict> verdicts, List<Long> blocked, long afterBatch) {
        List<Arrival> batches = batchesWith(verdicts);
        Engine.BronzeRows bronze = attempt.accepted.after(verdicts).rowsOf(batches);
        attempt.silver.replaceAllRows();
        attempt.followers().forEach(TableTransaction::replaceAllRows);
        try (CheckedRows rows =
                hasSameRules() && !parentsHaveLeft ? attempt.checkAgain(bronze) : attempt.check(bronze, true)) {
            long kept = stageAll(rows, attempt.accepted.after(verdicts), blocked);
            Optional<RowsWouldLeave> leaving =
                    publishedUnderOtherRules().map(major -> RowsWouldLeave.measure(attempt, major, bronze, afterBatch));
            List<Check> checks = new ArrayList<>();
            leaving.flatMap(found -> found.check(rows, cause == Cause.ERASURE)).ifPresent(checks::add);
            if (cause == Cause.CONTRACT && checks.stream().anyMatch(Check::blocks)) {
                leaving.map(RowsWouldLeave::published).ifPresent(this::requireAbreastOfBronze);
            }
            checks.addAll(attempt.gates(TableRules::forRebuild));
            if (cause == Cause.ERASURE) {
                checks.replaceAll(check -> check.blocks()
                        ? check.under(new Acceptance(List.of(check.name()), "no check holds an erasure back"))
                        : check);
            }
            Rebuilt rebuilt = new Rebuilt(
                    attempt.major.silver(),
                    cause,
                    attempt.major.version().toString(),
                    kept,
                    leaving.map(found -> found.found().admitted()).orElse(0L),
                    rows.rejectedRows(),
                    CheckedRows.rejections(rows.brokenRules()),
                    checks);
            return new Staged(rebuilt, leaving);
        }
    }

    /** Or the contract would be blamed for the rows that bronze has just lost. */
    private void requireAbreastOfBronze(TableVersion published) {
        if (isBehindBronze(published)) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED,
                    published.name() + " has yet to follow an erasure or the retention, so what another version would"
                            + " take out of it is not known. Try again once that run has ended. If it was stopped, `assay retry` it.");
        }
    }

    /** Stages and audits every table, of the checked rows of all these batches. Returns how many rows silver has. */
    long stageAll(CheckedRows rows, AcceptedBatches accepted, List<Long> blocked) {
        rows.stageRejected(attempt.quarantine);
        Audit.require(attempt.quarantine, "staged rows", attempt.quarantine.stagedRows(), rows.rejectedRows());
        if (!blocked.isEmpty()) {
            // Only the quarantine knows these rejects. Those in a damaged file come back with a retry.
            attempt.quarantine.disregard(attempt.damagedRejects());
            rows.stageStoredRejects(attempt.quarantine, accepted.rowsWithIds(blocked));
        }
        long kept = rows.stageWhole(attempt.transactions, accepted.batchesAfter(0));
        attempt.audit().silver(attempt.silver, kept, 0);
        return kept;
    }

    /** The major whose table readers have in the place of the one that is being built. */
    private Optional<Integer> publishedUnderOtherRules() {
        if (attempt.property(FINGERPRINT).isEmpty()) {
            return new OtherMajors(attempt).predecessor();
        }
        return hasSameRules()
                ? Optional.empty()
                : Optional.of(attempt.major.version().major());
    }

    private boolean keepsItsRows(List<Verdict> inherited) {
        return hasSameRules() || (batchesWith(inherited).isEmpty() && attempt.neverHadRows());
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
        attempt.transactions
                .history()
                .ifPresent(
                        history -> history.partitionBy(attempt.dataset.table().partitionBy()));
        attempt.silver.reshape(Layouts.silver(attempt.dataset));
        attempt.quarantine.reshape(Layouts.quarantine(attempt.dataset));
        attempt.transactions.history().ifPresent(history -> history.reshape(Layouts.history(attempt.dataset)));
        attempt.transactions.deletes().ifPresent(deletes -> deletes.reshape(Layouts.silver(attempt.dataset)));
        if (attempt.dataset.isPersonal()) {
            attempt.tables().forEach(PersonalTables::mark);
        }
        describe();
    }

    private void describe() {
        Descriptions descriptions = Descriptions.of(attempt.dataset);
        attempt.silver.describe(descriptions);
        attempt.transactions.history().ifPresent(history -> history.describe(descriptions));
    }

    boolean hasSameRules() {
        return attempt.property(FINGERPRINT)
                .filter(stored -> attempt.major.hasRules(stored, attempt.relatives))
                .isPresent();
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
        return new OtherMajors(attempt)
                .predecessor().stream()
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
