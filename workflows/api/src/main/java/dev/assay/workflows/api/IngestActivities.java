package dev.assay.workflows.api;

import dev.assay.api.batches.Batch;
import dev.assay.api.runs.PromoteRequest;
import io.temporal.activity.ActivityInterface;

/** Any activity may run twice, and two attempts may overlap. */
@ActivityInterface
public interface IngestActivities {
    void createBronze(String dataset);

    /** Gives the ledger's entry, now with its rows in bronze. */
    Batch appendToBronze(PromoteRequest batch);

    /** The table, the originals and the ledger. */
    void purgeBronze(String dataset);
}
