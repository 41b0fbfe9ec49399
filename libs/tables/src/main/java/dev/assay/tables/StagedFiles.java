package dev.assay.tables;

import dev.assay.core.Folders;
import dev.assay.storage.LocalFiles;
import dev.assay.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;

/** The Parquet files that one attempt has written, in folders that no other attempt and no reader knows. */
final class StagedFiles implements AutoCloseable {
    private final Storage storage;
    private final LocalFiles local;
    private final String dataFolder;
    private final UUID attempt = UUID.randomUUID();
    /** The location of each folder that is written in. */
    private final Map<Path, String> folders = new HashMap<>();

    private final Map<Path, String> unstored = new HashMap<>();
    private final List<DataFile> data = new ArrayList<>();
    private final List<DeleteFile> deletes = new ArrayList<>();

    StagedFiles(Storage storage, String dataFolder) {
        this.storage = storage;
        this.local = storage.localFiles();
        this.dataFolder = dataFolder;
    }

    /** Names sort in the order of writing. Files are read by name, so rows that came in order stay near each other. */
    Path newFolder() {
        String location = String.format(Locale.ROOT, "%s/%s-%05d", dataFolder, attempt, folders.size());
        Path folder = local.newFolder(location);
        folders.put(folder, location);
        return folder;
    }

    void addData(Path folder, PartitionSpec spec, StructLike partition, MetricsConfig config) {
        for (Written file : written(folder, footer -> footer.under(config))) {
            data.add(DataFiles.builder(spec)
                    .withPartition(partition)
                    .withPath(file.location())
                    .withFormat(FileFormat.PARQUET)
                    .withFileSizeInBytes(file.bytes())
                    .withMetrics(file.metrics())
                    .withSplitOffsets(file.splitOffsets())
                    .build());
        }
    }

    /** Makes durable the files that were added since the last time. */
    void store() {
        local.store(unstored);
        unstored.clear();
    }

    /** For a folder whose files are in folders of their own. */
    void finish(Path parent) {
        try {
            if (Folders.children(parent).isEmpty()) {
                Files.delete(parent);
            } else {
                Folders.makeDurable(parent);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void addPositionDeletes(Path folder, PartitionSpec spec, StructLike partition) {
        for (Written file : written(folder, FileMetrics::ofPositions)) {
            deletes.add(FileMetadata.deleteFileBuilder(spec)
                    .withPartition(partition)
                    .ofPositionDeletes()
                    .withPath(file.location())
                    .withFormat(FileFormat.PARQUET)
                    .withFileSizeInBytes(file.bytes())
                    .withMetrics(file.metrics())
                    .build());
        }
    }

    List<DataFile> data() {
        return data;
    }

    List<DeleteFile> deletes() {
        return deletes;
    }

    void discard() {
        folders.values().forEach(storage::deleteFolder);
        data.clear();
        deletes.clear();
    }

    @Override
    public void close() {
        local.close();
    }

    private String locationOf(Path file) {
        Path folder = Objects.requireNonNull(file.getParent(), "A staged file is outside the transaction's folders");
        String stored = folders.get(folder);
        return (stored == null ? locationOf(folder) : stored) + "/" + file.getFileName();
    }

    private record Written(String location, long bytes, Metrics metrics, List<Long> splitOffsets) {}

    /** Files without rows are deleted, and so is a folder without files. */
    private List<Written> written(Path folder, Function<FileMetrics, Metrics> kept) {
        List<Written> files = new ArrayList<>();
        try {
            for (Path file : Folders.children(folder)) {
                FileMetrics footer = new FileMetrics(org.apache.iceberg.Files.localInput(file.toFile()));
                Metrics metrics = kept.apply(footer);
                if (metrics.recordCount() == 0) {
                    Files.delete(file);
                    continue;
                }
                unstored.put(file, locationOf(file));
                files.add(new Written(locationOf(file), Files.size(file), metrics, footer.splitOffsets()));
            }
            if (files.isEmpty()) {
                Files.delete(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }
}
