package dev.assay.engine;

import dev.assay.tables.PlannedFiles;
import java.util.List;

/** What a silver table is made of. A merge asks only for what it needs, which for most batches is little. */
public interface Accepted {
    /** Those whose {@link Places place} is after this batch's, in that order; after 0 for all. */
    List<Arrival> batchesAfter(long batchId);

    Engine.BronzeRows rowsOf(List<Arrival> batches);

    /** The quarantine: these rows of the accepted batches are not accepted. */
    PlannedFiles rejected();
}
