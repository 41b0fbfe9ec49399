package dev.assay.lakehouse.tables;

import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;

/** A table as it was published at one moment. Later commits don't show through it. */
public final class TableVersion {
    private final TableName name;
    private final TableMetadata metadata;
    private final FileIO io;
    private final Schema schema;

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

    public Schema schema() {
        return schema;
    }

    public String metadataLocation() {
        return metadata.metadataFileLocation();
    }

    /** Empty for a table into which nothing was ever loaded. */
    public Optional<Long> snapshotId() {
        return snapshot().map(Snapshot::snapshotId);
    }

    public Optional<Instant> publishedAt() {
        return snapshot().map(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis()));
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
        return snapshot().map(Snapshot::sequenceNumber);
    }

    /** From this version's own snapshot. */
    public Optional<String> ofSnapshot(Stamp stamp) {
        return snapshot().map(snapshot -> snapshot.summary().get(stamp.key()));
    }

    /** From the newest snapshot that has this stamp. */
    public Optional<String> latest(Stamp stamp) {
        return newest(stamp, snapshot -> true);
    }

    /** From the snapshot that committed this batch. */
    public Optional<String> ofBatch(long batchId, Stamp stamp) {
        String id = Long.toString(batchId);
        return newest(stamp, snapshot -> id.equals(snapshot.summary().get(Stamp.BATCH_ID.key())));
    }

    public PlannedFiles files() {
        return plan(Expressions.alwaysTrue());
    }

    /** The files that may hold rows of these batches. */
    public PlannedFiles filesOf(Collection<Long> batchIds) {
        return plan(Expressions.in(ColumnNames.BATCH_ID, batchIds));
    }

    public Excerpt excerpt(NestedField column, TimeWindow window) {
        return new Excerpt(plan(window.on(column)), column, window);
    }

    public Partitioning partitioning() {
        return new Partitioning(metadata.spec());
    }

    public List<StoredPartition> partitions() {
        PartitionMap<List<DataFile>> files = PartitionMap.create(metadata.specsById());
        forEachTask(
                Expressions.alwaysTrue(),
                task -> files.computeIfAbsent(task.spec().specId(), task.partition(), ArrayList::new)
                        .add(task.file()));
        return files.values().stream()
                .map(together ->
                        new StoredPartition(metadata.spec(together.get(0).specId()), together))
                .toList();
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

    TableMetadata metadata() {
        return metadata;
    }

    /** @param earlier this table's metadata, with another snapshot as its current one */
    TableVersion rewound(TableMetadata earlier, int schemaId) {
        return new TableVersion(
                name, earlier, io, Objects.requireNonNull(metadata.schemasById().get(schemaId)));
    }

    private Optional<String> newest(Stamp stamp, Predicate<Snapshot> wanted) {
        if (metadata.currentSnapshot() == null) {
            return Optional.empty();
        }
        for (Snapshot snapshot :
                SnapshotUtil.ancestorsOf(metadata.currentSnapshot().snapshotId(), metadata::snapshot)) {
            String value = snapshot.summary().get(stamp.key());
            if (value != null && wanted.test(snapshot)) {
                return Optional.of(value);
            }
        }
        return Optional.empty();
    }

    private PlannedFiles plan(Expression filter) {
        Set<String> data = new TreeSet<>();
        Set<String> deletes = new TreeSet<>();
        forEachTask(filter, task -> {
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

    private void forEachTask(Expression filter, Consumer<FileScanTask> visitor) {
        BaseTable table = new BaseTable(new StaticTableOperations(metadata, io), name.toString(), report -> {});
        try (CloseableIterable<FileScanTask> tasks =
                table.newScan().filter(filter).planFiles()) {
            tasks.forEach(visitor);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
