package dev.assay.workflows.api;

import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import io.temporal.activity.ActivityInterface;
import java.util.List;

@ActivityInterface
public interface ErasureActivities {

    /** Wipes the person from bronze, destroys their keys and originals, and gives the tables that held anything. */
    List<Tidied> destroyKeys(EraseRequest request);

    /** Those that held the person in any attempt at this erasure, or were damaged and so may have. */
    List<String> datasetsToClear(EraseRequest request);

    /** Looks for the person in every bronze table with personal data, and among its originals. */
    List<Tidied> searchBronze(EraseRequest request);

    void finishErasure(EraseRequest request);
}
