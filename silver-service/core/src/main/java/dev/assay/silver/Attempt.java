package dev.assay.silver;

import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.BatchGauges;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.engine.Losses;
import dev.assay.engine.Reference;
import dev.assay.engine.SilverTransactions;
import dev.assay.engine.Work;
import dev.assay.maintenance.FileCheck;
import dev.assay.quality.TableRules;
import dev.assay.stored.VerdictFormats;
import dev.assay.tables.BatchStamps;
import dev.assay.tables.JointCommit;
import dev.assay.tables.Lake;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One try at one change to a major's tables, from the state in which it found them. Silver's commit decides every
 * change, even one that leaves its rows alone; the other tables and the ledger follow.
 */
final class Attempt implements AutoCloseable {
    static final String REVISION = "assay.contract-revision";

    final Engine engine;
    final VerdictLedger ledger;
    final LiveMajor major;
    final Dataset dataset;
    final Order order;
    final AcceptedBatches accepted;
    final TableTransaction silver;
    final TableTransaction quarantine;
    final SilverTransactions transactions;

    final Lake lake;
    final Relatives relatives;

    private final JointCommit joint;

    Attempt(Lake lake, Engine engine, VerdictLedger ledger, Relatives relatives, LiveMajor major, Order order) {
        this.lake = lake;
        this.engine = engine;
        this.ledger = ledger;
        this.relatives = relatives;
        this.major = major;
        this.dataset = major.dataset();
        this.order = order;
        this.accepted = new AcceptedBatches(lake, ledger, major);
        // Silver's transaction begins before anything else is read: whatever changes after it makes its commit fail.
        this.silver = lake.begin(major.silver());
        if (tableRevision() > major.revision()) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED, "The contract of " + major.silver() + " changed while this run waited.");
        }
        this.joint = finishLastChange(lake, ledger, silver);
        this.quarantine = lake.begin(major.quarantine());
        boolean sealed = dataset.load().orderedBy() != null
                && lake.find(TableName.bronze(dataset.name()))
                        .filter(bronze -> SealedColumns.any(bronze.schema()))
                        .isPresent();
        this.transactions = new SilverTransactions(
                silver, major.history().map(lake::begin), major.deletes(sealed).map(lake::begin));
        // Release 0.1.0 kept no such table for erased rows.
        transactions
                .deletes()
                .filter(deletes -> deletes.base().isEmpty() && isUnderCurrentContract())
                .ifPresent(deletes -> deletes.reshape(Layouts.silver(dataset)));
    }

    /** Brings silver's followers and the ledger up to its last commit. */
    static JointCommit finishLastChange(Lake lake, VerdictLedger ledger, TableTransaction silver) {
        JointCommit joint = new JointCommit(lake, silver);
        if (joint.last().number() > 0) {
            ledger.catchUp(
                    joint.last().number(),
                    VerdictFormats.VERDICTS.read(joint.last().note()));
        }
        return joint;
    }

    boolean isUnderCurrentContract() {
        return tableRevision() == major.revision();
    }

    Optional<Verdict> recorded(long batchId) {
        return ledger.find(dataset.name(), major.version().major(), batchId);
    }

    /** @param whole whether these are all the rows that the table will be made of */
    CheckedRows check(BronzeRows rows, boolean whole) {
        return check(dataset, rows, foreignKeys().of(dataset, whole ? List.of() : List.of(major)));
    }

    /** For all the rows, under the rules that they were judged by. One that had a parent keeps it when that expires. */
    CheckedRows checkAgain(BronzeRows rows) {
        return check(
                dataset,
                rows,
                foreignKeys().of(dataset, List.of()).stream()
                        .map(key -> key.parents().stream().anyMatch(this::hasLostRows)
                                        && damagedRejects().isEmpty()
                                ? key.onlyAmong(quarantine.baseFiles())
                                : key)
                        .toList());
    }

    private boolean hasLostRows(Reference.Parent parent) {
        return lake.find(TableName.bronze(parent.dataset().name()))
                .filter(Losses::hasLostRows)
                .isPresent();
    }

    CheckedRows check(Dataset rules, BronzeRows rows, List<Reference> references) {
        return engine.computeFor(new Work.Rows(rules, rows, references))
                .check(rules, rows, references, order.cancellation());
    }

    ForeignKeys foreignKeys() {
        return new ForeignKeys(lake, ledger, relatives);
    }

    /** The quarantine's files that are lost or damaged. */
    Set<String> damagedRejects() {
        return new FileCheck(lake, engine, order.cancellation()).damaged(quarantine);
    }

    BatchGauges batchGauges() {
        return engine.batchGauges(dataset, order.cancellation());
    }

    /** Stages the deletion of a batch's rejects, among them the corrections that were rejected in turn. */
    void clearRejects(long batchId) {
        accepted.places()
                .withAmendments(batchId)
                .forEach(id -> engine.stageRemoval(quarantine, id, order.cancellation()));
    }

    Audit audit() {
        return new Audit(engine, dataset, order.cancellation());
    }

    /** Runs the rules about the table on silver as it would be. */
    List<Check> gates(UnaryOperator<TableRules> selection) {
        if (order.isRehearsal()) {
            return List.of();
        }
        return selection
                .apply(TableRules.ofDataset(major.silver(), dataset))
                .run(engine, silver, this::other, order.accept(), order.cancellation());
    }

    /** Publishes silver's staged rows, and what the other tables have staged. */
    void publish(List<Verdict> verdicts, Map<Stamp, String> stamps) {
        Map<Stamp, String> all = new HashMap<>(stamps);
        all.put(Stamp.CONTRACT_VERSION, major.version().toString());
        all.put(Stamp.BATCHES, BatchStamps.afterVerdicts(silver, verdicts));
        // History gets a snapshot whenever silver does, so that it is never taken for empty or stale beside it.
        List<TableTransaction> changed = Stream.concat(
                        transactions.history().stream(),
                        Stream.concat(transactions.deletes().stream(), Stream.of(quarantine))
                                .filter(TableTransaction::changesRows))
                .toList();
        silver.stageSnapshot(all);
        changed.forEach(transaction -> transaction.stageSnapshot(all));
        commit(changed, verdicts);
    }

    /** Publishes what the quarantine has staged, and nothing of silver's. */
    void publishRejects(List<Verdict> verdicts) {
        silver.discardRows();
        if (quarantine.changesRows()) {
            quarantine.stageSnapshot(
                    Map.of(Stamp.CONTRACT_VERSION, major.version().toString()));
        }
        commit(quarantine.changesRows() ? List.of(quarantine) : List.of(), verdicts);
    }

    void commit(List<TableTransaction> followers, List<Verdict> verdicts) {
        order.cancellation().throwIfCancelled();
        Map<Long, Verdict> byBatch = new LinkedHashMap<>();
        Stream.concat(ledger.unwritten(dataset.name(), major.version().major()).stream(), verdicts.stream())
                .forEach(verdict -> byBatch.put(verdict.batchId(), verdict));
        List<Verdict> all = List.copyOf(byBatch.values());
        ledger.record(
                joint.commit(followers, VerdictFormats.VERDICTS.write(all)).number(), all);
    }

    /** Silver commits even if only a follower has changed. */
    void commitMaintenance(List<TableTransaction> changed) {
        if (!changed.isEmpty()) {
            commit(followers().stream().filter(changed::contains).toList(), List.of());
        }
    }

    List<TableTransaction> followers() {
        return Stream.of(transactions.history(), transactions.deletes(), Optional.of(quarantine))
                .flatMap(Optional::stream)
                .toList();
    }

    List<TableTransaction> tables() {
        return Stream.concat(Stream.of(silver), followers().stream()).toList();
    }

    boolean neverHadRows() {
        return tables().stream()
                .allMatch(
                        table -> table.base().flatMap(TableVersion::snapshotId).isEmpty());
    }

    /** A history that was switched off, say. Only once this attempt has committed, since the last change may name it. */
    void dropUnusedCompanions() {
        LiveMajor.companionsOf(dataset.name(), major.version().major()).stream()
                .filter(name -> followers().stream()
                                .noneMatch(transaction -> transaction.name().equals(name))
                        && lake.find(name).isPresent())
                .forEach(lake::purge);
    }

    Optional<String> property(String key) {
        return silver.base().flatMap(table -> table.property(key));
    }

    long storedRows() {
        return silver.base().map(TableVersion::rows).orElse(0L);
    }

    private PlannedFiles other(TableName name) {
        TableName table = relatives.resolve(name);
        return (order.pass() instanceof Order.Pass.Final pass && !major.tables().contains(table)
                        ? pass.rehearsed()
                        : lake)
                .get(table)
                .files();
    }

    private long tableRevision() {
        return property(REVISION).map(Long::parseLong).orElse(-1L);
    }

    @Override
    public void close() {
        silver.close();
        followers().forEach(TableTransaction::close);
    }
}
