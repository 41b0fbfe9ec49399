package dev.assay.tables;

import dev.assay.contracts.model.PartitionTerm;
import dev.assay.contracts.model.TableSettings.EngineName;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's change to a table: its schema, rows and stamps, which no reader sees until they are published in one
 * commit. That commit succeeds only if the table has not changed since the transaction began. Closing a transaction that was not
 * published deletes its files.
 */
public final class TableTransaction implements AutoCloseable {
    private final TableName name;
    private final MetadataStore store;
    private final Storage storage;
    private final String location;
    private final @Nullable TableMetadata base;
    private final Optional<TableVersion> baseVersion;
    private final StagedFiles staged;
    private @Nullable TableMetadata pending;
    private @Nullable List<PartitionTerm> partitionBy;
    private List<DataFile> replaced = List.of();
    private Set<String> disregarded = Set.of();
    private @Nullable String engine;
    private boolean replacesAllRows;
    private boolean mayBePublished;

    TableTransaction(
            TableName name, MetadataStore store, Storage storage, Function<@Nullable TableMetadata, String> folder) {
        this.name = name;
        this.store = store;
        this.storage = storage;
        this.base = store.current(name).orElse(null);
        this.location = folder.apply(base);
        this.baseVersion = Optional.ofNullable(base).map(metadata -> new TableVersion(name, metadata, storage.io()));
        this.pending = base;
        this.staged = new StagedFiles(storage, location + "/data");
    }

    public TableName name() {
        return name;
    }

    /** The table as it was when the transaction began. */
    public Optional<TableVersion> base() {
        return baseVersion;
    }

    /** The field ids in {@code wanted} are ignored; write files with those of {@link #schema()}. */
    public void reshape(Schema wanted) {
        List<PartitionTerm> terms = partitionBy;
        if (terms == null) {
            terms = pending == null
                    ? List.of()
                    : partitioning().terms().stream()
                            .filter(term -> Partitioning.fits(term, wanted))
                            .toList();
        }
        pending = SpecChange.apply(
                pending == null
                        ? SchemaChange.create(name.layer(), wanted, location)
                        : SchemaChange.evolve(SpecChange.clear(pending), wanted),
                terms);
    }

    /**
     * Takes effect with the next {@link #reshape}, which otherwise keeps as much of the partitioning as still fits. A
     * transaction that changes it must replace all rows.
     */
    public void partitionBy(List<PartitionTerm> terms) {
        partitionBy = terms;
    }

    /** For a transaction that has its columns. A {@link #reshape} keeps the descriptions of the columns that stay. */
    public void describe(Descriptions descriptions) {
        pending = descriptions.on(pending());
    }

    public Partitioning partitioning() {
        return new Partitioning(pending().spec());
    }

    public Schema schema() {
        return pending().schema();
    }

    public void setProperty(String key, String value) {
        pending = TableMetadata.buildFrom(pending())
                .setProperties(Map.of(key, value))
                .build();
    }

    public void computedBy(EngineName name) {
        engine = name.label();
    }

    /** The staged rows take the place of the table's, rather than joining them. */
    public void replaceAllRows() {
        replacesAllRows = true;
    }

    /** The staged rows take the place of those in these files, of a table that has no position deletes. */
    public void replaceFiles(PlannedFiles files) {
        Set<String> gone = Set.copyOf(files.data());
        replaced = basePartitions().stream()
                .flatMap(stored -> stored.files().stream())
                .filter(file -> gone.contains(file.location()))
                .toList();
    }

    /** Has the writer fill an empty folder with Parquet files in the schema of a transaction that is not partitioned. */
    public void stageRows(Consumer<Path> writer) {
        stagePartitions(files -> {
            writer.accept(files);
            return Map.of(Partition.WHOLE, files);
        });
    }

    /** The same for any transaction: the writer says which folder, at or below the one it is given, holds which partition. */
    public void stagePartitions(Function<Path, Map<Partition, Path>> writer) {
        Path files = staged.newFolder();
        Map<Partition, Path> written = writer.apply(files);
        Partitioning partitioning = partitioning();
        MetricsConfig metrics = metrics();
        written.forEach(
                (partition, own) -> staged.addData(own, partitioning.spec(), partitioning.values(partition), metrics));
        if (partitioning.isPartitioned()) {
            staged.finish(files);
        }
        staged.store();
    }

    /** The same for rows of one partition that the table has. */
    public void stageRows(StoredPartition partition, Consumer<Path> writer) {
        Path files = staged.newFolder();
        writer.accept(files);
        staged.addData(files, partition.spec(), partition.values(), metrics());
        staged.store();
    }

    /** Has the writer fill an empty folder with sorted position-delete files, for a transaction that is not partitioned. */
    public void stagePositionDeletes(Consumer<Path> writer) {
        Path files = staged.newFolder();
        writer.accept(files);
        staged.addPositionDeletes(files, pending().spec(), partitioning().values(Partition.WHOLE));
        staged.store();
    }

    /** The same for the rows of one partition. */
    public void stagePositionDeletes(StoredPartition partition, Consumer<Path> writer) {
        Path files = staged.newFolder();
        writer.accept(files);
        staged.addPositionDeletes(files, partition.spec(), partition.values());
        staged.store();
    }

    public List<StoredPartition> basePartitions() {
        return base().map(TableVersion::partitions).orElse(List.of());
    }

    /** Leaves damaged files out of {@link #baseFiles}, in a transaction that replaces all rows. */
    public void disregard(Set<String> files) {
        disregarded = files;
    }

    /** The rows that were there when the transaction began, in the transaction's schema. */
    public PlannedFiles baseFiles() {
        return base().map(TableVersion::files)
                .map(files -> new PlannedFiles(schema(), files.data(), files.positionDeletes()).without(disregarded))
                .orElseGet(() -> PlannedFiles.none(schema()));
    }

    /** The table as it would be if the transaction were published. */
    public PlannedFiles candidateFiles() {
        PlannedFiles kept = replacesAllRows ? PlannedFiles.none(schema()) : baseFiles();
        Set<String> gone = replaced.stream().map(ContentFile::location).collect(Collectors.toSet());
        return new PlannedFiles(
                schema(),
                Stream.concat(kept.data().stream().filter(file -> !gone.contains(file)), stagedFiles().data().stream())
                        .toList(),
                Stream.concat(
                                kept.positionDeletes().stream(),
                                staged.deletes().stream().map(ContentFile::location))
                        .toList());
    }

    public PlannedFiles stagedFiles() {
        return new PlannedFiles(
                schema(), staged.data().stream().map(ContentFile::location).toList(), List.of());
    }

    public int stagedFileCount() {
        return staged.data().size() + staged.deletes().size();
    }

    /** Counted from the files' footers, as are the next two. */
    public long stagedRows() {
        return staged.data().stream().mapToLong(ContentFile::recordCount).sum();
    }

    public long stagedDeletes() {
        return staged.deletes().stream().mapToLong(ContentFile::recordCount).sum();
    }

    public long stagedNulls(String column) {
        int id = schema().asStruct().field(column).fieldId();
        return staged.data().stream()
                .mapToLong(file -> file.nullValueCounts().getOrDefault(id, 0L))
                .sum();
    }

    /**
     * Commits a snapshot, even if no row changes.
     *
     * @throws AssayException with {@link ErrorCode#COMMIT_CONFLICT} if another commit came first
     */
    public void publish(Map<Stamp, String> stamps) {
        stageSnapshot(stamps);
        publishShape();
    }

    /** Makes a snapshot of the staged rows, which waits in the transaction for its commit. */
    public void stageSnapshot(Map<Stamp, String> stamps) {
        stageSnapshot((table, files) -> {
            SnapshotUpdate<?> update = new RowChange(files, replacesAllRows, replaced)
                    .on(
                            table,
                            Optional.ofNullable(base)
                                    .map(TableMetadata::currentSnapshot)
                                    .map(Snapshot::snapshotId));
            stamps.forEach((stamp, value) -> update.set(stamp.key(), value));
            if (engine != null) {
                update.set(Stamp.ENGINE.key(), engine);
            }
            VersionMark.setNumber(update, base().flatMap(TableVersion::number).orElse(0L) + 1);
            return update;
        });
    }

    void stageSnapshot(BiFunction<Table, StagedFiles, SnapshotUpdate<?>> change) {
        PendingOperations operations = new PendingOperations(io(), pending());
        SnapshotUpdate<?> update = change.apply(table(operations), staged);
        ExecutorService executor = ManifestWork.executor(io());
        update.scanManifestsWith(executor);
        update.writeManifestsWith(executor, 1);
        update.commit();
        pending = SnapshotLine.shortened(operations.current(), io());
    }

    /** Commits the schema and the properties, and no rows but those of a staged snapshot. */
    public void publishShape() {
        commit(TableHistory.noteReshape(pending()));
    }

    /** The table as this transaction has published it. It knows no metadata file. */
    public TableVersion published() {
        return new TableVersion(name, pending(), io());
    }

    /** Whether the staged rows join the table's. */
    public boolean keepsRows() {
        return !replacesAllRows;
    }

    public boolean changesRows() {
        return replacesAllRows || !replaced.isEmpty() || stagedRows() + stagedDeletes() > 0;
    }

    /** Has another lake keep, as a table of its own, the rows that this transaction has staged in place of all. */
    public void copyTo(Lake other, Map<String, String> properties) {
        try (TableTransaction copy = other.begin(name)) {
            // Field ids stay, since the files have them.
            copy.pending = SchemaChange.like(pending(), copy.location);
            properties.forEach(copy::setProperty);
            copy.stageRows(folder -> {
                for (int i = 0; i < staged.data().size(); i++) {
                    try (InputStream in =
                            io().newInputFile(staged.data().get(i).location()).newStream()) {
                        Files.copy(in, folder.resolve(i + ".parquet"));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            });
            copy.replaceAllRows();
            if (copy.stagedRows() == 0
                    && base().flatMap(TableVersion::snapshotId).isEmpty()) {
                copy.publishShape();
            } else {
                copy.publish(Map.of());
            }
        }
    }

    /** Deletes what was staged, for a transaction that is to publish none of it. */
    public void discardRows() {
        staged.discard();
    }

    /** Writes the transaction's metadata to a file, from which anyone can publish it. */
    String prepare() {
        String file = PendingOperations.metadataFile(pending(), "prepared-" + UUID.randomUUID() + ".metadata.json");
        TableMetadataParser.write(pending(), io().newOutputFile(file));
        mayBePublished = true;
        return file;
    }

    void publishPrepared(String file) {
        try (InputStream in = io().newInputFile(file).newStream()) {
            pending = TableMetadataParser.fromJson(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (NotFoundException e) {
            throw new AssayException(
                    ErrorCode.COMMIT_CONFLICT, "Another run changed " + name + " at the same time.", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        publishShape();
        oncePublished(() -> io().deleteFile(file));
    }

    /** For a prepared transaction that nobody will publish from now on. */
    void withdraw(String file) {
        mayBePublished = isInCatalog(pending());
        io().deleteFile(file);
    }

    /** The table's folder, as {@code file:///path} or {@code s3://bucket/table}. */
    public String location() {
        return location;
    }

    public Storage storage() {
        return storage;
    }

    void amend(UnaryOperator<TableMetadata.Builder> change) {
        pending = change.apply(TableMetadata.buildFrom(pending())).build();
    }

    public FileIO io() {
        return storage.io();
    }

    @Override
    public void close() {
        try (staged) {
            if (!mayBePublished) {
                staged.discard();
            }
        }
    }

    /** For deleting what readers need until they see this transaction's commit, which a release puts off. */
    void oncePublished(Runnable cleanUp) {
        store.oncePublished(name, cleanUp);
    }

    /** The metadata file that readers had when the transaction began. */
    Optional<String> publishedFile() {
        return Optional.ofNullable(base).flatMap(metadata -> store.publishedFile(name, metadata));
    }

    private void commit(TableMetadata next) {
        // The files stay whatever happens: a driver that lost the reply to a commit sends it again, and is told of a
        // conflict with its own success.
        mayBePublished = true;
        if (!next.equals(base) && !store.commit(name, base, next, staged::discard)) {
            mayBePublished = isInCatalog(next);
            throw new AssayException(ErrorCode.COMMIT_CONFLICT, "Another run changed " + name + " at the same time.");
        }
    }

    private boolean isInCatalog(TableMetadata attempted) {
        Snapshot newest = attempted.currentSnapshot();
        return newest != null
                && store.current(name)
                        .map(now -> now.snapshot(newest.snapshotId()))
                        .isPresent();
    }

    private MetricsConfig metrics() {
        return MetricsConfig.forTable(table(new PendingOperations(io(), pending())));
    }

    private Table table(TableOperations operations) {
        return new BaseTable(operations, name.toString(), report -> {});
    }

    private TableMetadata pending() {
        if (pending == null) {
            throw new IllegalStateException(name + " does not exist, and its transaction has no schema yet");
        }
        return pending;
    }
}
