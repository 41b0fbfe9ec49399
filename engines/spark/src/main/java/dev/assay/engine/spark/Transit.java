package dev.assay.engine.spark;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.storage.LocalFileIO;
import dev.assay.storage.Storage;
import dev.assay.storage.StoredFile;
import dev.assay.tables.TableTransaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;

/**
 * A folder within a table's own, through which files pass between the service and the cluster. No snapshot names them,
 * so the upkeep deletes what a crash leaves.
 */
final class Transit implements AutoCloseable {
    static final String SHARE_THE_LAKE =
            "Every machine of the cluster must be able to read and write the lake, at the same path as the services or on S3.";

    private final Storage storage;
    private final String location;

    Transit(TableTransaction transaction) {
        this.storage = transaction.storage();
        this.location = transaction.location() + "/data/spark-" + UUID.randomUUID();
    }

    /** A location as Spark's readers take it, for which some characters are wildcards. */
    static String pattern(String location) {
        return address(location).replaceAll("[\\\\{}\\[\\]*?]", "\\\\$0");
    }

    /** With its scheme, since a cluster's default file system may be another. */
    private static String address(String location) {
        return location.startsWith("s3://")
                ? "s3a" + location.substring("s3".length())
                : LocalFileIO.SCHEME + LocalFileIO.pathOf(location);
    }

    /** Returns the pattern by which Spark reads it. */
    String send(Storage.Writer writer) {
        storage.write(location + "/input", writer);
        return pattern(location + "/input");
    }

    /** Where Spark is to write. */
    String output() {
        return address(location + "/output");
    }

    /** The locations of the Parquet files that Spark wrote, by the name of their folder. */
    Map<String, List<String>> written() {
        if (!storage.exists(location + "/output/_SUCCESS")) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID, "What Spark wrote is not in " + location + ". " + SHARE_THE_LAKE);
        }
        return storage.list(location + "/output").stream()
                .map(StoredFile::location)
                // An attempt of a task that lost to another may still be in Spark's own folders.
                .filter(file ->
                        file.substring(location.length()).matches("/output/([^/_.][^/]*/)?part-[^/]*\\.parquet"))
                .sorted()
                .collect(Collectors.groupingBy(file -> file.replaceFirst("(?s).*/([^/]*)/[^/]*$", "$1")));
    }

    /** Moves files into a transaction's folder, and gives their columns the table's ids. */
    void adopt(List<String> files, Schema schema, Path folder) {
        Folders.create(folder);
        for (int i = 0; i < files.size(); i++) {
            try {
                Path file = folder.resolve("spark_" + i + ".parquet");
                Files.move(storage.readable(files.get(i), folder), file);
                FieldIds.stamp(file, schema);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public void close() {
        storage.deleteFolder(location);
    }
}
