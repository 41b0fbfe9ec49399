package dev.assay.lakehouse.tables;

import dev.assay.api.upkeep.Tidied;
import dev.assay.storage.StoredFile;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;

/** Takes old versions out of a draft, and their files off the disk once that is published. */
public final class Forgetting {
    private static final String FORGOTTEN_THROUGH = "assay.forgotten-through-batch";
    private static final String SWEEP = "assay.last-sweep";

    private final TableDraft draft;
    private final Sweep sweep;
    private final boolean all;
    private final int versions;

    private Forgetting(TableDraft draft, List<Snapshot> gone, boolean all) {
        this.draft = draft;
        this.sweep = new Sweep(draft.storage(), draft.location());
        this.all = all;
        this.versions = gone.size();
        long through = Stream.concat(
                        gone.stream()
                                .flatMap(snapshot ->
                                        Stream.ofNullable(snapshot.summary().get(Stamp.BATCH_ID.key()))),
                        draft.base().flatMap(base -> base.property(FORGOTTEN_THROUGH)).stream())
                .mapToLong(Long::parseLong)
                .max()
                .orElse(0);
        draft.amend(table ->
                table.removeSnapshots(gone.stream().map(Snapshot::snapshotId).toList()));
        draft.setProperty(FORGOTTEN_THROUGH, Long.toString(through));
        // The sweep is safe only behind a commit, and one that changes nothing is not made.
        draft.setProperty(SWEEP, UUID.randomUUID().toString());
    }

    /** The draft's staged rows are to be the table's only version. It must have its schema. */
    public static Forgetting everything(TableDraft draft) {
        draft.replaceAllRows();
        return new Forgetting(draft, snapshots(draft), true);
    }

    /** A version stays for as long as {@code --as-of} any time since then would read it. */
    public static Forgetting replacedBefore(TableDraft draft, Instant time) {
        List<Snapshot> old = snapshots(draft).stream()
                .filter(snapshot -> snapshot.timestampMillis() <= time.toEpochMilli())
                .sorted(Comparator.comparing(Snapshot::sequenceNumber).reversed())
                .skip(1)
                .toList();
        return new Forgetting(draft, old, false);
    }

    /** For a table that follows no other. It commits only if there is something to remove. */
    public Tidied carryOut(boolean dryRun) {
        Tidied expected = preview();
        if (dryRun || expected.changesNothing()) {
            return expected;
        }
        draft.publishShape();
        return finish();
    }

    /** Whether the snapshot that committed this batch, if there was one, may be gone. */
    public static boolean mayHaveReached(TableVersion table, long batchId) {
        return batchId <= table.property(FORGOTTEN_THROUGH).map(Long::parseLong).orElse(0L);
    }

    /** What {@link #finish} would do. */
    public Tidied preview() {
        return tidied(garbage());
    }

    /** Only once the draft has been published. */
    public Tidied finish() {
        List<StoredFile> garbage = garbage();
        Tidied tidied = tidied(garbage);
        sweep.delete(garbage);
        return tidied;
    }

    private List<StoredFile> garbage() {
        return sweep.garbage(draft.published().metadata(), draft.io(), !all);
    }

    private Tidied tidied(List<StoredFile> garbage) {
        long rows = all
                ? Math.max(
                        0,
                        draft.base().map(TableVersion::rows).orElse(0L)
                                - draft.published().rows())
                : 0;
        return new Tidied(
                draft.name(),
                rows,
                0,
                versions,
                garbage.size(),
                garbage.stream().mapToLong(StoredFile::bytes).sum());
    }

    private static List<Snapshot> snapshots(TableDraft draft) {
        return draft.base().map(base -> base.metadata().snapshots()).orElse(List.of());
    }
}
