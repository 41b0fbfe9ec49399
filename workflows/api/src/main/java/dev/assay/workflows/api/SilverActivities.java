package dev.assay.workflows.api;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.RevertRequest;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ActivityInterface
public interface SilverActivities {
    /** Gives a verdict for each live major that the batch is for, and admits the orphans whose parents it brings. */
    Changes promoteToSilver(Promotion promotion);

    /** The same for all the batches of a delivery, in one release. Each must be in bronze. */
    Changes deliverToSilver(String delivery, boolean retry, @Nullable Acceptance accept);

    List<Integer> majorsThatBlocked(PromoteRequest batch);

    /** Brings each live major's tables under its current version. */
    Changes conformSilver(ReworkRequest request);

    /** The same for the datasets of these tables, in one release. */
    Changes conformTogether(List<TableName> silver, @Nullable Acceptance accept);

    /** Also rebuilds the datasets that refer to this one, whose rows may be orphans again. A delivery leaves whole. */
    Changes revertBatch(RevertRequest request);

    Changes replayQuarantine(ReworkRequest request);

    Changes rebuildSilver(ReworkRequest request);

    void purgeSilver(TableName table);

    /**
     * @param majors empty for every live one
     * @param retry whether those that blocked it judge it again
     */
    record Promotion(
            BronzeBatch batch,
            List<Integer> majors,
            boolean retry,
            @Nullable Acceptance accept) {}

    record Changes(List<Verdict> verdicts, List<Rebuilt> rebuilt) {
        public boolean blocked() {
            return verdicts.stream().anyMatch(Verdict::blocked)
                    || rebuilt.stream().anyMatch(Rebuilt::blocked);
        }
    }
}
