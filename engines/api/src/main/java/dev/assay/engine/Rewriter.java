package dev.assay.engine;

import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.util.List;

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

    @Override
    void close();
}
