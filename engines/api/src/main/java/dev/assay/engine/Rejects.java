package dev.assay.engine;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.RowId;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An engine's work for those who settle rejected rows. */
public interface Rejects {

    /** The rows that the quarantine has of these batches. */
    List<QuarantinedRows.Range> held(PlannedFiles quarantine, List<Long> batchIds);

    /** Stages the deletion of the rows that the amendments in force have settled. */
    void stageSettled(TableTransaction quarantine, Engine.BronzeRows rows);

    /** The rows of these batches that have one of the numbers, with their sealed cells opened. */
    List<Stored> read(PlannedFiles bronze, List<Long> batchIds, Collection<Long> numbers);

    /**
     * A row of bronze.
     *
     * @param cells those that are not NULL
     * @param typed the cells that the file itself called a number, date or time
     * @param erased whether an erasure has taken any of it
     */
    record Stored(
            RowId id,
            Map<String, String> cells,
            Set<String> typed,
            @Nullable String raw,
            boolean erased) {}
}
