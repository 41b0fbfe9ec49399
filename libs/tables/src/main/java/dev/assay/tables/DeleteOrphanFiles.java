package dev.assay.tables;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.storage.Storage;
import dev.assay.storage.StoredFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/**
 * Deletes the files in a table's folder that its metadata does not reach. They are listed before a commit and deleted
 * after it. Whoever wrote one began before that commit and can no longer publish, so no grace period is needed.
 */
final class DeleteOrphanFiles {
    private final Storage storage;
    private final String folder;
    private final List<StoredFile> listed;

    DeleteOrphanFiles(Storage storage, String folder) {
        this.storage = storage;
        this.folder = folder;
        this.listed = storage.list(folder);
    }

    /** @param keepsOldMetadata for readers that are on their way from the catalog to the file */
    List<StoredFile> garbage(TableMetadata table, FileIO io, boolean keepsOldMetadata) {
        Set<String> reached = reach(table, io);
        if (keepsOldMetadata) {
            table.previousFiles().forEach(entry -> reached.add(entry.file()));
        }
        if (!table.location().equals(folder)) {
            throw new AssayException(
                    ErrorCode.INTERNAL,
                    "The table in " + folder + " says that it is in " + table.location()
                            + ", so none of its files was deleted. A home cannot be moved.");
        }
        return listed.stream()
                .filter(file -> !reached.contains(file.location()))
                .toList();
    }

    void delete(List<StoredFile> garbage) {
        storage.deleteWithFolders(garbage.stream().map(StoredFile::location).toList(), folder);
    }

    private static Set<String> reach(TableMetadata table, FileIO io) {
        Set<String> reached = new HashSet<>();
        SnapshotLine line = new SnapshotLine(table, io);
        line.volumes().forEach(volume -> reached.add(volume.file()));
        Iterator<Snapshot> snapshots = Stream.concat(
                        table.snapshots().stream(), line.newestFirst().map(SnapshotLine.Entry::snapshot))
                .iterator();
        while (snapshots.hasNext()) {
            Snapshot snapshot = snapshots.next();
            reached.add(snapshot.manifestListLocation());
            for (ManifestFile manifest : snapshot.allManifests(io)) {
                if (reached.add(manifest.path())) {
                    try (CloseableIterable<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                            ? ManifestFiles.read(manifest, io, table.specsById())
                            : ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
                        files.forEach(file -> reached.add(file.location()));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            }
        }
        return reached;
    }
}
