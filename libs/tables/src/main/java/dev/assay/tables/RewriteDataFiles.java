package dev.assay.tables;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

/** A compaction as Iceberg's {@code replace}: the staged files take the place of these, and no row changes. */
public record RewriteDataFiles(List<DataFile> data, List<DeleteFile> deletes) {
    /** Any commit merges a table's small manifests once there are this many of a kind. */
    static final int MANIFESTS_TO_MERGE = 8;

    private static final long SMALL_MANIFEST = TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT / 2;

    /** How many small manifests of data files have another that they could be merged with. */
    public static long mergeableManifests(TableVersion table) {
        return table.manifests().stream()
                .filter(manifest -> manifest.content() == ManifestContent.DATA
                        && isSmall(manifest)
                        && (manifest.hasAddedFiles() || manifest.hasExistingFiles()))
                .collect(Collectors.groupingBy(ManifestFile::partitionSpecId, Collectors.counting()))
                .values()
                .stream()
                .filter(count -> count > 1)
                .mapToLong(Long::longValue)
                .sum();
    }

    /** Makes the transaction's snapshot, with merged manifests, as the version that the table already has. */
    public void stageSnapshot(TableTransaction transaction) {
        TableVersion base = transaction.base().orElseThrow();
        Snapshot parent = Objects.requireNonNull(base.metadata().currentSnapshot());
        String usual =
                base.property(TableProperties.MANIFEST_MIN_MERGE_COUNT).orElse(Integer.toString(MANIFESTS_TO_MERGE));
        transaction.setProperty(TableProperties.MANIFEST_MIN_MERGE_COUNT, "2");
        transaction.stageSnapshot((table, staged) -> {
            SnapshotUpdate<?> update = data.isEmpty() && deletes.isEmpty()
                    ? table.rewriteManifests()
                            .rewriteIf(RewriteDataFiles::isSmall)
                            .clusterBy(DataFile::specId)
                    : rewrite(table, staged, parent);
            VersionMark.inherit(update, parent);
            return update;
        });
        transaction.setProperty(TableProperties.MANIFEST_MIN_MERGE_COUNT, usual);
    }

    private RewriteFiles rewrite(Table table, StagedFiles staged, Snapshot parent) {
        RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(parent.snapshotId());
        data.forEach(rewrite::deleteFile);
        deletes.forEach(rewrite::deleteFile);
        staged.data().forEach(rewrite::addFile);
        staged.deletes().forEach(rewrite::addFile);
        return rewrite;
    }

    private static boolean isSmall(ManifestFile manifest) {
        return manifest.length() < SMALL_MANIFEST;
    }
}
