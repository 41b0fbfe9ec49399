package dev.assay.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * Brings a table that release 0.1.0 stored up to what other engines can rely on: its manifests lose the bounds that
 * do not hold for a whole file. No data file is written, and no version is made.
 */
public final class TableUpgrade {
    private static final String CHECKED = "assay.bounds-checked";

    /** Another engine's clean-up does not know the older volumes of snapshots, and would delete their files. */
    static final Map<String, String> PROPERTIES = Map.of(TableProperties.GC_ENABLED, "false", CHECKED, "true");

    private TableUpgrade() {}

    public static boolean isDue(TableVersion table) {
        return table.property(CHECKED).isEmpty();
    }

    /** Leaves the transaction ready to be committed. */
    public static void stage(TableTransaction transaction) {
        TableMetadata table = transaction.base().orElseThrow().metadata();
        Snapshot parent = table.currentSnapshot();
        Map<ManifestFile, ManifestFile> mended = new LinkedHashMap<>();
        for (ManifestFile manifest :
                parent == null ? List.<ManifestFile>of() : parent.dataManifests(transaction.io())) {
            List<DataFile> stored = entries(transaction, table, manifest);
            List<DataFile> corrected = stored.stream()
                    .map(file -> corrected(transaction, table, file))
                    .toList();
            // Files have no equals, so this asks whether any is a new one.
            if (!corrected.equals(stored)) {
                mended.put(manifest, write(transaction, table, manifest, stored, corrected));
            }
        }
        if (!mended.isEmpty()) {
            transaction.stageSnapshot((iceberg, staged) -> {
                RewriteManifests rewrite = iceberg.rewriteManifests();
                mended.forEach((old, next) -> rewrite.deleteManifest(old).addManifest(next));
                VersionMark.inherit(rewrite, Objects.requireNonNull(parent));
                return rewrite;
            });
        }
        PROPERTIES.forEach(transaction::setProperty);
    }

    private static List<DataFile> entries(TableTransaction transaction, TableMetadata table, ManifestFile manifest) {
        try (ManifestReader<DataFile> reader = ManifestFiles.read(manifest, transaction.io(), table.specsById())) {
            List<DataFile> files = new ArrayList<>();
            reader.forEach(files::add);
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same object if nothing is wrong. A file of one row group has that group's bounds, or none. */
    private static DataFile corrected(TableTransaction transaction, TableMetadata table, DataFile file) {
        if (file.lowerBounds() == null
                || (file.splitOffsets() != null && file.splitOffsets().size() == 1)) {
            return file;
        }
        Metrics metrics = new FileMetrics(transaction.io().newInputFile(file.location()))
                .corrected(new Metrics(
                        file.recordCount(),
                        file.columnSizes(),
                        file.valueCounts(),
                        file.nullValueCounts(),
                        file.nanValueCounts(),
                        file.lowerBounds(),
                        file.upperBounds()));
        return metrics.lowerBounds().size() == file.lowerBounds().size()
                ? file
                : DataFiles.builder(table.spec(file.specId()))
                        .copy(file)
                        .withMetrics(metrics)
                        .build();
    }

    /** Each file keeps its sequence numbers, or the position deletes after it would no longer apply. */
    private static ManifestFile write(
            TableTransaction transaction,
            TableMetadata table,
            ManifestFile old,
            List<DataFile> stored,
            List<DataFile> corrected) {
        ManifestWriter<DataFile> writer = ManifestFiles.write(
                table.formatVersion(),
                table.spec(old.partitionSpecId()),
                transaction.io().newOutputFile(transaction.location() + "/metadata/" + UUID.randomUUID() + "-m0.avro"),
                null);
        try (writer) {
            for (int i = 0; i < stored.size(); i++) {
                DataFile file = stored.get(i);
                writer.existing(
                        corrected.get(i), old.snapshotId(), file.dataSequenceNumber(), file.fileSequenceNumber());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toManifestFile();
    }
}
