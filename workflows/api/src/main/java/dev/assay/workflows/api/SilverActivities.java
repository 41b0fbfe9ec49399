package dev.assay.workflows.api;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;
import java.util.List;

@ActivityInterface
public interface SilverActivities {
    /** Gives a verdict for each live major that the batch is for. */
    List<Verdict> promoteToSilver(Promotion promotion);

    /** Brings each live major's tables under its current version. */
    List<Rebuilt> conformSilver(String dataset);

    void purgeSilver(TableName table);

    /** @param majors empty for every live one */
    record Promotion(BronzeBatch batch, List<Integer> majors, String runId) {}
}
