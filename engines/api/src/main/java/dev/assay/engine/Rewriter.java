package dev.assay.engine;

import dev.assay.core.Cancellation;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.Relocation;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Schema;

/** Copies what a table's files hold into other files. Cells stay as they are stored, so a sealed one stays sealed. */
public interface Rewriter extends AutoCloseable {
    /** So many rows of one data file are taken away by one position-delete file. */
    record Deleted(String deleteFile, String dataFile, long rows) {}

    List<Deleted> deleted(List<String> positionDeletes);

    /** Fills the folder with the rows that are not deleted. */
    void writeRows(PlannedFiles files, Path folder);

    /** The same without these batches, of which there is at least one. */
    void writeRowsWithout(PlannedFiles files, List<Long> batchIds, Path folder);

    /** Fills the folder with those of the position deletes that name one of the data files. */
    void writeDeletes(PlannedFiles files, Path folder);

    /** As {@link Relocation.Deletes#relocate}. */
    boolean relocateDeletes(Path file, Schema schema, long rows, String table, Path folder);

    /** Each file has a rewriter of its own, since a damaged one may leave it unusable. */
    static Relocation.Deletes relocating(Engine engine) {
        return (file, schema, rows, table, folder) -> {
            try (Rewriter rewriter = engine.rewriter(new Cancellation())) {
                return rewriter.relocateDeletes(file, schema, rows, table, folder);
            }
        };
    }

    @Override
    void close();
}
