package dev.assay.lakehouse.tables;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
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
final class Sweep {
    private final Path folder;
    private final List<Path> listed = new ArrayList<>();

    Sweep(Path folder) {
        this.folder = folder;
        list(folder);
    }

    /** @param keepsOldMetadata for readers that are on their way from the catalog to the file */
    List<Path> garbage(TableMetadata table, FileIO io, boolean keepsOldMetadata) {
        Set<String> reached = reach(table, io);
        if (keepsOldMetadata) {
            table.previousFiles().forEach(entry -> reached.add(entry.file()));
        }
        if (!Path.of(table.location()).equals(folder)) {
            throw new AssayException(
                    ErrorCode.INTERNAL,
                    "The table in " + folder + " says that it is in " + table.location()
                            + ", so none of its files was deleted. A home cannot be moved.");
        }
        return listed.stream()
                .filter(file -> !reached.contains(file.toString()))
                .toList();
    }

    void delete(List<Path> garbage) {
        garbage.forEach(Folders::deleteTree);
        // Deleting a folder fails unless it is empty.
        garbage.stream()
                .flatMap(file -> Stream.iterate(
                        file.getParent(), parent -> parent.getNameCount() > folder.getNameCount() + 1, Path::getParent))
                .distinct()
                .sorted(Comparator.reverseOrder())
                .forEach(parent -> parent.toFile().delete());
    }

    /** Through File, to which a folder that another attempt has just discarded is merely empty. */
    private void list(Path parent) {
        for (File child : Objects.requireNonNullElse(parent.toFile().listFiles(), new File[0])) {
            if (child.isDirectory()) {
                list(child.toPath());
            } else {
                listed.add(child.toPath());
            }
        }
    }

    private static Set<String> reach(TableMetadata table, FileIO io) {
        Set<String> reached = new HashSet<>();
        for (Snapshot snapshot : table.snapshots()) {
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
