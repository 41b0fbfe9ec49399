package dev.assay.storage;

import dev.assay.core.Zone;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.apache.iceberg.io.FileIO;

/**
 * The lake's files. A location is what Iceberg's manifests hold, to the letter: {@code file:///path} or {@code
 * s3://bucket/key}. That of a folder does not end in a slash.
 */
public interface Storage extends AutoCloseable {
    @FunctionalInterface
    interface Writer {
        void writeTo(Path file) throws IOException;

        /** Its bytes alone, so that the copy has the lake's usual permissions. */
        static Writer copying(Path source) {
            return file -> {
                try (OutputStream out = Files.newOutputStream(file)) {
                    Files.copy(source, out);
                }
            };
        }
    }

    String root(Zone zone);

    FileIO io();

    /** For one job, which must close it. */
    LocalFiles localFiles();

    /** The files at any depth. */
    List<StoredFile> list(String folder);

    boolean exists(String location);

    /** The file is durable once this returns. If the writer fails, nothing is left. */
    void write(String location, Writer writer);

    /** Neither file may be changed afterwards, since they may share their bytes. */
    void copy(String from, String to);

    /** The file itself if it is on this machine, else a copy in the folder, which is the caller's to delete. */
    Path readable(String location, Path scratch);

    /** Those that are gone already are passed over. */
    void delete(Collection<String> locations);

    void deleteFolder(String folder);

    /** Deletes files, and whichever of their folders are then empty, up to but without the children of {@code top}. */
    default void deleteWithFolders(Collection<String> locations, String top) {
        delete(locations);
    }

    /** The locations of the copies on this machine that no job is using. */
    default List<String> idleCopies() {
        return List.of();
    }

    /** Deletes those copies, but for any that a job has since begun to use. */
    default void dropCopies(Collection<String> locations) {}

    @Override
    default void close() {}
}
