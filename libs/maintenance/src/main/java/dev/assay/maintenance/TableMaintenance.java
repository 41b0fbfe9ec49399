package dev.assay.maintenance;

import dev.assay.api.maintenance.Compacted;
import dev.assay.api.maintenance.Tidied;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.tables.ExpireSnapshots;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableUpgrade;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Keeps tables that commit together small and quick. It gives up its lock after each step, so a load waits for one
 * step at most. A run has fewer steps than a load has attempts, should the two race all the same.
 */
public final class TableMaintenance {
    private static final System.Logger LOG = System.getLogger(TableMaintenance.class.getName());
    private static final int STEPS = 6;

    private final LockedTables locked;
    private final Compaction compaction;
    private final FileCheck files;

    public TableMaintenance(LockedTables locked, Engine engine, Cancellation cancellation) {
        this.locked = locked;
        this.compaction = new Compaction(engine, cancellation);
        this.files = new FileCheck(locked.lake(), engine, cancellation);
    }

    public static boolean isCompactionDue(TableTransaction table) {
        return table.base().filter(base -> !AutoCompaction.of(base).isEmpty()).isPresent();
    }

    /** After a load, which has been published and must not fail for this: the next one tries again. */
    public void autoCompact() {
        try {
            compact(compaction::autoCompact);
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.WARNING, "Small files were not compacted", e);
        }
    }

    /** Does nothing for tables that this release has made, or has upgraded before. */
    public void upgrade() {
        locked.withLock((transactions, commit) -> {
            List<TableTransaction> due = transactions.stream()
                    .filter(transaction ->
                            transaction.base().filter(TableUpgrade::isDue).isPresent())
                    .toList();
            due.forEach(TableUpgrade::stage);
            commit.of(due);
            return due;
        });
    }

    /** Deletes what a crash has left of versions that had personal data in the clear. */
    public void finishExpiry() {
        locked.withLock((transactions, commit) -> {
                    List<TableTransaction> due = transactions.stream()
                            .filter(ExpireSnapshots::isUnfinished)
                            .toList();
                    List<ExpireSnapshots> past =
                            due.stream().map(ExpireSnapshots::resumed).toList();
                    commit.of(due);
                    return past;
                })
                .forEach(ExpireSnapshots::finish);
    }

    /** Removes old versions, branches and stray files, and then compacts. One report for each table. */
    public List<Tidied> run(Cleanup cleanup) {
        List<TableName> tables = locked.withLock((transactions, commit) ->
                transactions.stream().map(TableTransaction::name).toList());
        List<Tidied> reports = files.diagnosing(() -> tables, () -> tidy(cleanup));
        // A loss that no compaction has met is still told, while there are originals and backups to mend it from.
        files.requireAllThere(tables);
        return reports;
    }

    private List<Tidied> tidy(Cleanup cleanup) {
        List<Tidied> reports = new ArrayList<>(expireSnapshots(cleanup));
        if (cleanup.dryRun()) {
            List<TableVersion> tables = locked.withLock((transactions, commit) -> transactions.stream()
                    .flatMap(transaction -> transaction.base().stream())
                    .toList());
            tables.forEach(table -> reports.add(Tidied.of(table.name(), compaction.preview(table, STEPS))));
        } else {
            finishExpiry();
            upgrade();
            reports.addAll(compactInSteps());
        }
        Map<TableName, Tidied> sums = new LinkedHashMap<>();
        reports.forEach(report -> sums.merge(report.table(), report, Tidied::plus));
        return List.copyOf(sums.values());
    }

    /** A table whose files cannot be read holds up none of those that commit with it. Its error comes at the end. */
    private List<Tidied> compactInSteps() {
        Map<TableName, AssayException> failures = new LinkedHashMap<>();
        Function<TableTransaction, Compacted> unlessItFails = transaction -> {
            try {
                return failures.containsKey(transaction.name()) ? Compacted.NOTHING : compaction.step(transaction);
            } catch (AssayException e) {
                if (!FileCheck.mayComeOfDamage(e)) {
                    throw e;
                }
                transaction.discardRows();
                failures.put(transaction.name(), e);
                return Compacted.NOTHING;
            }
        };
        List<Tidied> reports = new ArrayList<>();
        for (int step = 0; step < STEPS; step++) {
            if (!reports.addAll(compact(unlessItFails))) {
                break;
            }
        }
        if (!failures.isEmpty()) {
            throw failures.values().iterator().next();
        }
        return reports;
    }

    /** To find the garbage is to read every manifest that is kept, so that happens without the lock. */
    private List<Tidied> expireSnapshots(Cleanup cleanup) {
        Function<List<TableTransaction>, List<ExpireSnapshots>> past = transactions -> transactions.stream()
                .map(transaction -> ExpireSnapshots.replacedBefore(
                        transaction,
                        cleanup.replacedBefore().apply(transaction.name().layer())))
                .toList();
        List<Tidied> expected = locked.withLock((transactions, commit) -> past.apply(transactions)).stream()
                .map(ExpireSnapshots::preview)
                .toList();
        if (cleanup.dryRun() || expected.stream().allMatch(Tidied::changesNothing)) {
            return expected;
        }
        List<ExpireSnapshots> published = locked.withLock((transactions, commit) -> {
            List<ExpireSnapshots> all = past.apply(transactions);
            commit.of(transactions);
            return all;
        });
        return published.stream().map(ExpireSnapshots::finish).toList();
    }

    /** Reports on the tables that changed. */
    private List<Tidied> compact(Function<TableTransaction, Compacted> stage) {
        return locked.withLock((transactions, commit) -> {
            List<TableTransaction> changed = new ArrayList<>();
            List<Tidied> reports = new ArrayList<>();
            for (TableTransaction transaction : transactions) {
                Compacted done = stage.apply(transaction);
                if (!done.equals(Compacted.NOTHING)) {
                    changed.add(transaction);
                    reports.add(Tidied.of(transaction.name(), done));
                }
            }
            commit.of(changed);
            return reports;
        });
    }
}
