package dev.assay.engine;

import dev.assay.sealing.KeyIssuer;
import dev.assay.sealing.Sealing;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An engine's work on the sealed cells of bronze. Reading opens them without being asked. */
public interface Vault {
    /**
     * Stages the rows with every column sealed that the transaction's schema marks so. They may be clear, or sealed already
     * in another way.
     */
    void stageSealed(PlannedFiles rows, Sealing sealing, KeyIssuer keys, TableTransaction bronze);

    /** The batches with a cell that arrived for someone who had been erased. */
    Set<Long> batchesWithErasedCells(PlannedFiles bronze);

    /** For each batch, how many of its rows have a cell under any of these keys. */
    Map<Long, Long> rowsUnder(PlannedFiles bronze, List<Long> keyIds);
}
