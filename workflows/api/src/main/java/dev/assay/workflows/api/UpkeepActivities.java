package dev.assay.workflows.api;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.runs.Acceptance;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.upkeep.Tidied;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each layer's service tidies its own tables. */
public final class UpkeepActivities {
    private UpkeepActivities() {}

    /** @param throughBatch the last batch whose rows have outlived the contract's retention; 0 for none */
    public record Expiry(
            String dataset,
            long throughBatch,
            boolean dryRun,
            @Nullable Acceptance accept) {}

    /** @param rebuilt the majors whose rows were to change; one that is blocked has not */
    public record Swept(List<Rebuilt> rebuilt, List<Tidied> tidied) {}

    @ActivityInterface
    public interface OfBronze {
        long lastExpiredBatch(RegistryActivities.Kept dataset);

        Tidied tidyBronze(Expiry expiry);

        /** Reads again the originals of the batches whose files are lost or damaged, if there are any. */
        Tidied restoreBronze(ReworkRequest request);
    }

    /** Both reach the retired majors too. */
    @ActivityInterface
    public interface OfSilver {
        Swept tidySilver(Expiry expiry);

        /** Builds the dataset's tables again without whoever has been erased, as their only version. */
        Swept eraseFromSilver(ReworkRequest request);
    }
}
