package dev.assay.lakehouse.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.lakehouse.engine.CheckedRows;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.engine.Engine.BronzeRows;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.Layouts;
import dev.assay.lakehouse.tables.Stamp;
import dev.assay.lakehouse.tables.TableDraft;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One try at one change to a major's silver table and its quarantine, from the state in which it found them. It does
 * one of: finish what an earlier attempt left half done, bring the tables under the current contract, promote a batch.
 */
final class Attempt implements AutoCloseable {
    private static final String REVISION = "assay.contract-revision";
    private static final String FINGERPRINT = "assay.contract-fingerprint";

    private final Lake lake;
    private final Engine engine;
    private final VerdictLedger ledger;
    private final LiveMajor major;
    private final Dataset dataset;
    private final Cancellation cancellation;
    private final TableDraft silver;
    private final TableDraft quarantine;

    Attempt(Lake lake, Engine engine, VerdictLedger ledger, LiveMajor major, Cancellation cancellation) {
        this.lake = lake;
        this.engine = engine;
        this.ledger = ledger;
        this.major = major;
        this.dataset = major.dataset();
        this.cancellation = cancellation;
        // The drafts begin before the ledger is read: whatever the ledger then misses makes their commits fail.
        this.silver = lake.draft(major.silver());
        this.quarantine = lake.draft(major.quarantine());
        if (tableRevision() > major.revision()) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED, "The contract of " + major.silver() + " changed while this run waited.");
        }
    }

    /**
     * Silver's commit decides; the quarantine and the ledger follow it. Every writer catches them up first, so only
     * the newest verdict in each table can be unfinished.
     *
     * @return whether there was anything to finish
     */
    boolean rollForward() {
        Optional<Verdict> unfinished = Stream.of(silver, quarantine)
                .flatMap(draft -> draft.base().flatMap(table -> table.latest(Stamp.VERDICT)).stream())
                .map(json -> Json.read(json, Verdict.class))
                .filter(verdict -> recorded(verdict.batchId())
                        .filter(recorded -> verdict.blocked() || !recorded.blocked())
                        .isEmpty())
                .findFirst();
        unfinished.ifPresent(verdict -> {
            boolean quarantined = quarantine
                    .base()
                    .flatMap(table -> table.ofBatch(verdict.batchId(), Stamp.VERDICT))
                    .isPresent();
            if (verdict.rows().rejected() > 0 && !quarantined) {
                try (CheckedRows rows = check(List.of(verdict.batchId()))) {
                    stageRejected(rows);
                }
                quarantine.publish(stamps(verdict));
            }
            ledger.record(List.of(verdict));
        });
        return unfinished.isPresent();
    }

    boolean isUnderCurrentContract() {
        return tableRevision() == major.revision();
    }

    /** Builds both tables again from the accepted batches, unless this version would give the same ones. */
    Optional<Rebuilt> conform() {
        boolean sameRules =
                silver.base().flatMap(table -> table.property(FINGERPRINT)).equals(Optional.of(major.fingerprint()));
        if (!sameRules) {
            inheritBatches();
        }
        silver.reshape(Layouts.silver(dataset));
        silver.setProperty(REVISION, Long.toString(major.revision()));
        silver.setProperty(FINGERPRINT, major.fingerprint());
        List<Long> accepted = accepted(0);
        if (sameRules || accepted.isEmpty()) {
            quarantine.reshape(Layouts.quarantine(dataset));
            quarantine.publishShape();
            silver.publishShape();
            return Optional.empty();
        }
        try (CheckedRows rows = check(accepted)) {
            stageRejected(rows);
            rows.stageRejectedOfOtherBatches(quarantine);
            long kept = rows.stageWhole(silver);
            new Audit(engine, dataset, cancellation).silver(silver, kept, 0);
            // Silver last: until it has the new revision, the next attempt does all of this again.
            for (TableDraft draft : List.of(quarantine, silver)) {
                draft.replaceAllRows();
                draft.publish(Map.of(Stamp.CONTRACT_VERSION, major.version().toString()));
            }
            return Optional.of(new Rebuilt(
                    major.silver(),
                    major.version().toString(),
                    kept,
                    rows.rejectedRows(),
                    CheckedRows.rejections(rows.brokenRules())));
        }
    }

    Verdict promote(BronzeBatch batch, String runId) {
        Optional<Verdict> earlier = recorded(batch.batchId());
        if (earlier.isPresent()) {
            return earlier.get();
        }
        Gate gate = new Gate(major, batch, runId);
        Optional<String> wrongColumns = gate.onColumns();
        Verdict verdict = wrongColumns.isPresent()
                ? gate.verdict(wrongColumns, RowCounts.blocked(batch.rows(), 0), List.of())
                : judgeRows(batch, gate);
        ledger.record(List.of(verdict));
        return recorded(batch.batchId()).orElseThrow();
    }

    private Verdict judgeRows(BronzeBatch batch, Gate gate) {
        Verdict verdict;
        try (CheckedRows rows = check(List.of(batch.batchId()))) {
            Audit.require(silver, "rows of the batch in bronze", rows.rows(), batch.rows());
            long rejected = rows.rejectedRows();
            List<CheckedRows.BrokenRule> broken = rejected == 0 ? List.of() : rows.brokenRules();
            List<Rejection> rejections = CheckedRows.rejections(broken);
            if (rejected > 0) {
                stageRejected(rows);
            }
            Optional<String> blocked = gate.onRows(rejected, broken);
            RowCounts counts =
                    blocked.isPresent() ? RowCounts.blocked(batch.rows(), rejected) : merge(batch, rows, rejected);
            verdict = gate.verdict(blocked, counts, rejections);
        }
        cancellation.throwIfCancelled();
        if (!verdict.blocked()) {
            silver.publish(stamps(verdict));
        }
        if (verdict.rows().rejected() > 0) {
            quarantine.publish(stamps(verdict));
        }
        return verdict;
    }

    private RowCounts merge(BronzeBatch batch, CheckedRows rows, long rejected) {
        List<Long> later = accepted(batch.batchId());
        CheckedRows.Merged merged =
                rows.stageMerge(silver, later.isEmpty() ? Optional.empty() : Optional.of(bronze(later)));
        RowCounts counts = new RowCounts(
                batch.rows(),
                merged.inserted(),
                merged.updated(),
                merged.unchanged(),
                merged.superseded(),
                rejected,
                0);
        Audit.require(silver, "rows with an outcome", counts.accountedFor(), counts.read());
        new Audit(engine, dataset, cancellation)
                .silver(silver, merged.inserted() + merged.rewritten(), merged.rewritten());
        return counts;
    }

    private void stageRejected(CheckedRows rows) {
        quarantine.reshape(Layouts.quarantine(dataset));
        rows.stageRejected(quarantine);
        Audit.require(quarantine, "staged rows", quarantine.stagedRows(), rows.rejectedRows());
    }

    /**
     * A new major starts from the batches that the one before it accepted. Other rules under the same version mean a
     * draft that was replaced: it also takes those of them that it had blocked.
     */
    private void inheritBatches() {
        int number = major.version().major();
        String version = major.version().toString();
        boolean isNew = silver.base().isEmpty();
        ledger.majorBefore(dataset.name(), number)
                .ifPresent(before -> ledger.record(ledger.accepted(dataset.name(), before, 0).stream()
                        .filter(batchId -> isNew
                                || recorded(batchId)
                                        .filter(verdict -> verdict.blocked()
                                                && verdict.contractVersion().equals(version))
                                        .isPresent())
                        .map(batchId -> Verdict.inherited(dataset.name(), number, batchId, version))
                        .toList()));
    }

    private CheckedRows check(List<Long> batchIds) {
        return engine.check(dataset, bronze(batchIds), cancellation);
    }

    private BronzeRows bronze(List<Long> batchIds) {
        return BronzeRows.of(lake.get(TableName.bronze(dataset.name())), batchIds);
    }

    private Optional<Verdict> recorded(long batchId) {
        return ledger.find(dataset.name(), major.version().major(), batchId);
    }

    private List<Long> accepted(long afterBatchId) {
        return ledger.accepted(dataset.name(), major.version().major(), afterBatchId);
    }

    private long tableRevision() {
        return silver.base()
                .flatMap(table -> table.property(REVISION))
                .map(Long::parseLong)
                .orElse(-1L);
    }

    private static Map<Stamp, String> stamps(Verdict verdict) {
        return Map.of(
                Stamp.BATCH_ID, Long.toString(verdict.batchId()),
                Stamp.CONTRACT_VERSION, verdict.contractVersion(),
                Stamp.VERDICT, Json.write(verdict));
    }

    @Override
    public void close() {
        silver.close();
        quarantine.close();
    }
}
