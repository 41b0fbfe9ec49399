package dev.assay.tables;

import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** A table as it was published at one moment. Later commits don't show through it. */
public final class TableVersion {
    private final TableName name;
    private final TableMetadata metadata;
    private final FileIO io;
    private final Schema schema;
    private volatile @Nullable List<FileScanTask> everyFile;

    TableVersion(TableName name, TableMetadata metadata, FileIO io) {
        this(name, metadata, io, metadata.schema());
    }

    private TableVersion(TableName name, TableMetadata metadata, FileIO io, Schema schema) {
        this.schema = schema;
        this.name = name;
        this.metadata = metadata;
        this.io = io;
    }

    public TableName name() {
        return name;
    }

    /** The same rows, under the name that the table is about to have. */
    public TableVersion named(TableName other) {
        return other.equals(name) ? this : new TableVersion(other, metadata, io, schema);
    }

    public Schema schema() {
        return schema;
    }

    public String metadataLocation() {
        return metadata.metadataFileLocation();
    }

    /**
     * Names this version for good: a compaction keeps it, so Iceberg's current snapshot may be another, and this id
     * must never go to an Iceberg scan. Empty for a table into which nothing was ever loaded.
     */
    public Optional<Long> snapshotId() {
        return mark().map(VersionMark::snapshotId);
    }

    public Optional<Instant> publishedAt() {
        return mark().map(VersionMark::publishedAt);
    }

    /** Exact, since Assay never deletes a position twice. */
    public long rows() {
        return snapshot().map(TableVersion::rowsOf).orElse(0L);
    }

    public Optional<String> property(String key) {
        return Optional.ofNullable(metadata.properties().get(key));
    }

    /** Rises from 1. */
    public Optional<Long> number() {
        return mark().map(VersionMark::number);
    }

    /** From this version's own snapshot. */
    public Optional<String> ofSnapshot(Stamp stamp) {
        return snapshot().map(snapshot -> snapshot.summary().get(stamp.key()));
    }

    /** Whether its own snapshot has the stamp with the value that it has among these, or lacks it as they do. */
    public boolean agreesOn(Stamp stamp, Map<Stamp, String> stamps) {
        return ofSnapshot(stamp).equals(Optional.ofNullable(stamps.get(stamp)));
    }

    /** All of its own snapshot's. */
    public Map<Stamp, String> stamps() {
        Map<Stamp, String> stamps = new EnumMap<>(Stamp.class);
        for (Stamp stamp : Stamp.values()) {
            ofSnapshot(stamp).ifPresent(value -> stamps.put(stamp, value));
        }
        return stamps;
    }

    /** From the newest of the recent snapshots that has this stamp. */
    public Optional<String> latest(Stamp stamp) {
        return SnapshotLine.held(metadata)
                .map(entry -> entry.snapshot().summary().get(stamp.key()))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** From the snapshot that committed this batch. */
    public Optional<String> ofBatch(long batchId, Stamp stamp) {
        return line().ofBatch(batchId).map(snapshot -> snapshot.summary().get(stamp.key()));
    }

    public PlannedFiles files() {
        return planned(everyFile());
    }

    /** Of data and of position deletes, without planning them. */
    public long fileCount() {
        return snapshot()
                .map(Snapshot::summary)
                .map(summary -> PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DATA_FILES_PROP, 0)
                        + PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DELETE_FILES_PROP, 0))
                .orElse(0L);
    }

    /** The files that may hold rows of these batches. */
    public PlannedFiles filesOf(Collection<Long> batchIds) {
        return plan(Expressions.in(ColumnNames.BATCH_ID, batchIds));
    }

    public Partitioning partitioning() {
        return new Partitioning(metadata.spec());
    }

    public List<StoredPartition> partitions() {
        PartitionMap<List<FileScanTask>> tasks = PartitionMap.create(metadata.specsById());
        everyFile()
                .forEach(task -> tasks.computeIfAbsent(task.spec().specId(), task.partition(), ArrayList::new)
                        .add(task));
        return tasks.values().stream().map(TableVersion::partitionOf).toList();
    }

    /** The files that may hold rows of the batches up to this one. */
    public PlannedFiles filesThrough(long batchId) {
        return plan(Expressions.lessThanOrEqual(ColumnNames.BATCH_ID, batchId));
    }

    private Optional<Snapshot> snapshot() {
        return Optional.ofNullable(metadata.currentSnapshot());
    }

    static long rowsOf(Snapshot snapshot) {
        return PropertyUtil.propertyAsLong(snapshot.summary(), SnapshotSummary.TOTAL_RECORDS_PROP, 0)
                - PropertyUtil.propertyAsLong(snapshot.summary(), SnapshotSummary.TOTAL_POS_DELETES_PROP, 0);
    }

    SnapshotLine line() {
        return new SnapshotLine(metadata, io);
    }

    List<ManifestFile> manifests() {
        return snapshot().map(snapshot -> snapshot.allManifests(io)).orElse(List.of());
    }

    private Optional<VersionMark> mark() {
        return snapshot().map(VersionMark::of);
    }

    FileIO io() {
        return io;
    }

    TableMetadata metadata() {
        return metadata;
    }

    /** @param earlier this table's metadata, with another snapshot as its current one */
    TableVersion rewound(TableMetadata earlier, int schemaId) {
        return new TableVersion(
                name, earlier, io, Objects.requireNonNull(metadata.schemasById().get(schemaId)));
    }

    private static StoredPartition partitionOf(List<FileScanTask> tasks) {
        Map<String, DeleteFile> deletes = new TreeMap<>();
        tasks.forEach(task -> task.deletes().forEach(file -> deletes.put(file.location(), file)));
        return new StoredPartition(
                tasks.get(0).spec(), tasks.stream().map(FileScanTask::file).toList(), List.copyOf(deletes.values()));
    }

    private List<FileScanTask> everyFile() {
        List<FileScanTask> tasks = everyFile;
        if (tasks == null) {
            tasks = tasks(Expressions.alwaysTrue());
            everyFile = tasks;
        }
        return tasks;
    }

    private PlannedFiles plan(Expression filter) {
        return planned(tasks(filter));
    }

    private PlannedFiles planned(List<FileScanTask> tasks) {
        Set<String> data = new TreeSet<>();
        Set<String> deletes = new TreeSet<>();
        tasks.forEach(task -> {
            data.add(task.file().location());
            for (DeleteFile delete : task.deletes()) {
                if (delete.content() != FileContent.POSITION_DELETES) {
                    throw new AssayException(
                            ErrorCode.INTERNAL,
                            name + " has equality deletes, so another program has written to it."
                                    + " Roll that commit back; only Assay may write to its tables.");
                }
                deletes.add(delete.location());
            }
        });
        return new PlannedFiles(schema(), List.copyOf(data), List.copyOf(deletes));
    }

    private List<FileScanTask> tasks(Expression filter) {
        BaseTable table = new BaseTable(new StaticTableOperations(metadata, io), name.toString(), report -> {});
        try (CloseableIterable<FileScanTask> tasks = table.newScan()
                .filter(filter)
                .planWith(ManifestWork.executor(io))
                .planFiles()) {
            List<FileScanTask> all = new ArrayList<>();
            tasks.forEach(all::add);
            return all;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
