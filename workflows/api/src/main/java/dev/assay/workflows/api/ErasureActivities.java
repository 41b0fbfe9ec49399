package dev.assay.workflows.api;

import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.upkeep.Tidied;
import io.temporal.activity.ActivityInterface;
import java.util.List;

@ActivityInterface
public interface ErasureActivities {
    /** Leaves a tombstone, destroys the keys and the originals, and gives the bronze tables that held anything. */
    List<Tidied> destroyKeys(EraseRequest request);

    /** The datasets whose bronze was damaged in any attempt at this erasure, and which may so hold the person unseen. */
    List<String> datasetsPutOff(EraseRequest request);

    void finishErasure(EraseRequest request);
}
