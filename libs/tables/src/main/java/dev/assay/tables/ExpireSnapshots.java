package dev.assay.tables;

import dev.assay.api.maintenance.Compacted;
import dev.assay.api.maintenance.Tidied;
import dev.assay.storage.StoredFile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;

/** Takes old versions out of a transaction, and their files off the disk once that is published. */
public final class ExpireSnapshots {
    private static final String FORGOTTEN_THROUGH = "assay.forgotten-through-batch";
    /** The file that is deleted last when all old versions go. While it is there, others may be. */
    static final String LAST_TO_GO = "assay.last-to-go";

    private static final String SWEEP = "assay.last-sweep";
    /** Longer than a query or a model may run by default, so that one that planned before a compaction can finish. */
    private static final Duration FOR_READERS = Duration.ofHours(3);

    private final TableTransaction transaction;
    private final DeleteOrphanFiles orphans;
    private final boolean all;
    private final long versions;
    private final List<String> branches;

    /**
     * @param line the table's own snapshots, newest first, of which the first {@code kept} stay
     * @param isOld picks those that go among the others, and the branches and tags
     */
    private ExpireSnapshots(
            TableTransaction transaction, List<Snapshot> line, int kept, Predicate<Snapshot> isOld, boolean all) {
        this.transaction = transaction;
        this.orphans = new DeleteOrphanFiles(transaction.storage(), transaction.location());
        this.all = all;
        List<Snapshot> gone = line.subList(kept, line.size());
        this.versions = versionsIn(line) - versionsIn(line.subList(0, kept));
        TableVersion table = transaction.published();
        TableMetadata metadata = table.metadata();
        this.branches = metadata.refs().entrySet().stream()
                .filter(ref -> !ref.getKey().equals(SnapshotRef.MAIN_BRANCH)
                        && isOld.test(metadata.snapshot(ref.getValue().snapshotId())))
                .map(Map.Entry::getKey)
                .toList();
        Set<Long> staying = line.stream().limit(kept).map(Snapshot::snapshotId).collect(Collectors.toSet());
        List<Snapshot> removed = metadata.snapshots().stream()
                .filter(snapshot -> !staying.contains(snapshot.snapshotId()) && isOld.test(snapshot))
                .toList();
        transaction.amend(change -> {
            branches.forEach(change::removeRef);
            return table.line()
                    .cutBelow(
                            kept == 0 ? Long.MAX_VALUE : line.get(kept - 1).sequenceNumber(),
                            change.removeSnapshots(removed));
        });
        long through = gone.stream().mapToLong(SnapshotLine::batchOf).reduce(forgottenThrough(table), Math::max);
        transaction.setProperty(FORGOTTEN_THROUGH, Long.toString(through));
        // Deleting orphans is safe only behind a commit, and one that changes nothing is not made.
        transaction.setProperty(SWEEP, UUID.randomUUID().toString());
        transaction.publishedFile().filter(any -> all).ifPresent(file -> transaction.setProperty(LAST_TO_GO, file));
    }

    /** The transaction's staged rows are to be the table's only version. It must have its schema. */
    public static ExpireSnapshots everything(TableTransaction transaction) {
        transaction.replaceAllRows();
        return new ExpireSnapshots(transaction, lineOf(transaction), 0, snapshot -> true, true);
    }

    /** For a transaction that changes no row. */
    public static ExpireSnapshots allButCurrent(TableTransaction transaction) {
        List<Snapshot> line = lineOf(transaction);
        return new ExpireSnapshots(transaction, line, Math.min(1, line.size()), snapshot -> true, true);
    }

    /** Whether a crash came between the commit that took all old versions and the deletion of their files. */
    public static boolean isUnfinished(TableTransaction transaction) {
        return transaction
                .base()
                .flatMap(table -> table.property(LAST_TO_GO))
                .filter(transaction.storage()::exists)
                .isPresent();
    }

    /** Deletes those files, and keeps the versions that have come since. */
    public static ExpireSnapshots resumed(TableTransaction transaction) {
        List<Snapshot> line = lineOf(transaction);
        return new ExpireSnapshots(transaction, line, line.size(), snapshot -> false, true);
    }

    /** A version stays for as long as {@code --as-of} any time since then would read it. */
    public static ExpireSnapshots replacedBefore(TableTransaction transaction, Instant time) {
        List<Snapshot> line = lineOf(transaction);
        int kept = line.size();
        while (kept > 1 && !needsItsParentUntil(line.get(kept - 2)).isAfter(time)) {
            kept--;
        }
        return new ExpireSnapshots(
                transaction, line, kept, snapshot -> snapshot.timestampMillis() <= time.toEpochMilli(), false);
    }

    /** Whether the snapshot that committed this batch, if there was one, may be gone. */
    public static boolean mayHaveReached(TableVersion table, long batchId) {
        return batchId <= forgottenThrough(table);
    }

    /** What {@link #finish} would do. */
    public Tidied preview() {
        return tidied(garbage());
    }

    /** Only once the transaction has committed. Within a release, the files go when that is published. */
    public Tidied finish() {
        List<StoredFile> garbage = garbage();
        Tidied tidied = tidied(garbage);
        String last = transaction.published().property(LAST_TO_GO).orElse("");
        transaction.oncePublished(() -> {
            orphans.delete(garbage.stream()
                    .filter(file -> !file.location().equals(last))
                    .toList());
            orphans.delete(garbage.stream()
                    .filter(file -> file.location().equals(last))
                    .toList());
        });
        return tidied;
    }

    private List<StoredFile> garbage() {
        return orphans.garbage(transaction.published().metadata(), transaction.io(), !all);
    }

    private Tidied tidied(List<StoredFile> garbage) {
        long rows = all
                ? Math.max(
                        0,
                        transaction.base().map(TableVersion::rows).orElse(0L)
                                - transaction.published().rows())
                : 0;
        return new Tidied(
                transaction.name(),
                rows,
                0,
                versions,
                branches.size(),
                garbage.size(),
                garbage.stream().mapToLong(StoredFile::bytes).sum(),
                Compacted.NOTHING,
                null,
                null);
    }

    private static Instant needsItsParentUntil(Snapshot snapshot) {
        Instant committed = Instant.ofEpochMilli(snapshot.timestampMillis());
        return VersionMark.isCompaction(snapshot) ? committed.plus(FOR_READERS) : committed;
    }

    private static long forgottenThrough(TableVersion table) {
        return table.property(FORGOTTEN_THROUGH).map(Long::parseLong).orElse(0L);
    }

    private static long versionsIn(List<Snapshot> snapshots) {
        return snapshots.stream()
                .mapToLong(snapshot -> VersionMark.of(snapshot).number())
                .distinct()
                .count();
    }

    private static List<Snapshot> lineOf(TableTransaction transaction) {
        return transaction.base().stream()
                .flatMap(base -> base.line().newestFirst())
                .map(SnapshotLine.Entry::snapshot)
                .toList();
    }
}
