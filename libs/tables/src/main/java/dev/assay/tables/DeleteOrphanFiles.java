package dev.assay.tables;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.storage.Storage;
import dev.assay.storage.StoredFile;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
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
        Set<String> reached =
                new HashSet<>(ReachableFiles.of(table, io, ReachableFiles.WHOLE).keySet());
        Stream.concat(Stream.of(table.location() + "/"), reached.stream())
                .filter(location -> !location.startsWith(folder + "/"))
                .findFirst()
                .ifPresent(elsewhere -> {
                    throw new AssayException(
                            ErrorCode.INTERNAL,
                            "The table in %s names %s, which is outside it, so none of its files was deleted. To move a lake, use `assay backup` and `assay restore`."
                                    .formatted(folder, elsewhere));
                });
        if (keepsOldMetadata) {
            table.previousFiles().forEach(entry -> reached.add(entry.file()));
        }
        return listed.stream()
                .filter(file -> !reached.contains(file.location()))
                .toList();
    }

    void delete(List<StoredFile> garbage) {
        storage.deleteWithFolders(garbage.stream().map(StoredFile::location).toList(), folder);
    }
}
