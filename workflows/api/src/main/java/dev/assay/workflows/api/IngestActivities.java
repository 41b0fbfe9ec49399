package dev.assay.workflows.api;

import dev.assay.api.batches.Batch;
import dev.assay.api.runs.PromoteRequest;
import io.temporal.activity.ActivityInterface;
import java.util.List;

/** Any activity may run twice, and two attempts may overlap. */
@ActivityInterface
public interface IngestActivities {
    void createBronze(String dataset);

    /** Gives the ledger's entry, abridged, now with its rows in bronze. */
    Batch appendToBronze(PromoteRequest batch);

    /** A new batch of the same files for these majors, if their settings for reading have changed; else this batch. */
    PromoteRequest landAgainIfReadOtherwise(PromoteRequest batch, List<Integer> majors);

    /** The table, the originals and the ledger. */
    void purgeBronze(String dataset);
}
