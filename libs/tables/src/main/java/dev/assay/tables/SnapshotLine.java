package dev.assay.tables;

import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TEXT;

import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;

/**
 * A table's snapshots, from the current one back. Every commit writes all of the table's metadata and every reader
 * parses it, so it holds only the newest. The others are in volumes: metadata files that never change, which a property
 * lists, and which are read only when a walk gets to them.
 */
final class SnapshotLine {
    private static final StoredFormat<List<Volume>> FORMAT = new StoredFormat<>(
            "volumes",
            1,
            Codec.<Volume>object(in -> new Volume(
                            in.get("file", Volume::file, TEXT),
                            in.get("first", Volume::first, LONG),
                            in.get("last", Volume::last, LONG),
                            in.get("last_batch", Volume::lastBatch, LONG)))
                    .list());

    /** The table's metadata holds this many snapshots at least, and fewer than twice as many. */
    static final String VOLUME_SIZE = "assay.snapshots-per-volume";

    private static final int USUAL_VOLUME_SIZE = 100;
    static final String VOLUMES = "assay.volumes";

    private final TableMetadata table;
    private final FileIO io;

    /** @param holder the metadata that has the snapshot */
    record Entry(Snapshot snapshot, TableMetadata holder) {}

    /**
     * @param first a sequence number, as is {@code last}; the file may have earlier snapshots, which have expired
     * @param lastBatch the greatest id of a batch that one of its snapshots committed
     */
    record Volume(String file, long first, long last, long lastBatch) {}

    SnapshotLine(TableMetadata table, FileIO io) {
        this.table = table;
        this.io = io;
    }

    Stream<Entry> newestFirst() {
        return newestFirst(volume -> true);
    }

    Optional<Snapshot> ofBatch(long batchId) {
        return newestFirst(volume -> volume.lastBatch >= batchId)
                .map(Entry::snapshot)
                .filter(snapshot -> batchOf(snapshot) == batchId)
                .findFirst();
    }

    /** Newest first. */
    List<Volume> volumes() {
        return FORMAT.read(table.property(VOLUMES, "[]"));
    }

    /** Metadata in which this is the current snapshot. */
    TableMetadata rewoundTo(Entry entry) {
        return TableMetadata.buildFrom(entry.holder)
                .setBranchSnapshot(entry.snapshot.snapshotId(), SnapshotRef.MAIN_BRANCH)
                .setProperties(table.properties())
                .discardChanges()
                .build();
    }

    /** Leaves the volumes no snapshot with a lower sequence number. */
    TableMetadata.Builder cutBelow(long first, TableMetadata.Builder change) {
        return listing(
                change,
                volumes().stream()
                        .filter(volume -> volume.last >= first)
                        .map(volume ->
                                new Volume(volume.file, Math.max(volume.first, first), volume.last, volume.lastBatch))
                        .toList());
    }

    /** Moves the older snapshots to a new volume, if there are enough of them. */
    static TableMetadata shortened(TableMetadata table, FileIO io) {
        int size = table.propertyAsInt(VOLUME_SIZE, USUAL_VOLUME_SIZE);
        List<Snapshot> line = held(table).map(Entry::snapshot).toList();
        if (line.size() < 2 * size) {
            return table;
        }
        List<Snapshot> old = line.subList(size, line.size());
        String file = PendingOperations.metadataFile(table, "versions-" + UUID.randomUUID() + ".metadata.json");
        TableMetadataParser.write(
                TableMetadata.buildFrom(table)
                        .setBranchSnapshot(old.get(0).snapshotId(), SnapshotRef.MAIN_BRANCH)
                        .removeSnapshots(line.subList(0, size))
                        .removeProperties(Set.of(VOLUMES))
                        .discardChanges()
                        .build(),
                io.newOutputFile(file));
        List<Volume> volumes = new ArrayList<>(new SnapshotLine(table, io).volumes());
        volumes.add(
                0,
                new Volume(
                        file,
                        old.get(old.size() - 1).sequenceNumber(),
                        old.get(0).sequenceNumber(),
                        old.stream().mapToLong(SnapshotLine::batchOf).max().orElseThrow()));
        return listing(TableMetadata.buildFrom(table).removeSnapshots(old), volumes)
                .build();
    }

    /** The value of {@link #VOLUMES}, with its files elsewhere. */
    static String relocated(String stored, UnaryOperator<String> file) {
        return FORMAT.write(FORMAT.read(stored).stream()
                .map(volume -> new Volume(file.apply(volume.file), volume.first, volume.last, volume.lastBatch))
                .toList());
    }

    /** 0 if no batch made it. */
    static long batchOf(Snapshot snapshot) {
        return PropertyUtil.propertyAsLong(snapshot.summary(), Stamp.BATCH_ID.key(), 0);
    }

    private Stream<Entry> newestFirst(Predicate<Volume> wanted) {
        List<Volume> volumes = volumes();
        // Metadata that was rewound may be a volume's own.
        long first = volumes.isEmpty() ? 0 : volumes.get(volumes.size() - 1).first;
        long current =
                table.currentSnapshot() == null ? 0 : table.currentSnapshot().sequenceNumber();
        return Stream.concat(
                        held(table),
                        volumes.stream()
                                .filter(volume -> volume.last < current && wanted.test(volume))
                                .flatMap(volume -> held(TableMetadataParser.read(io, volume.file))))
                .filter(entry -> entry.snapshot.sequenceNumber() >= first);
    }

    /** Those that are in this metadata itself. */
    static Stream<Entry> held(TableMetadata holder) {
        return Stream.iterate(
                        holder.currentSnapshot(),
                        Objects::nonNull,
                        snapshot -> snapshot.parentId() == null ? null : holder.snapshot(snapshot.parentId()))
                .map(snapshot -> new Entry(snapshot, holder));
    }

    private static TableMetadata.Builder listing(TableMetadata.Builder change, List<Volume> volumes) {
        return volumes.isEmpty()
                ? change.removeProperties(Set.of(VOLUMES))
                : change.setProperties(Map.of(VOLUMES, FORMAT.write(volumes)));
    }
}
