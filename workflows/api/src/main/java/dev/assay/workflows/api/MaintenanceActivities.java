package dev.assay.workflows.api;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.lineage.BatchSet;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.runs.ReworkRequest;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each layer's service tidies its own tables. */
public final class MaintenanceActivities {
    private MaintenanceActivities() {}

    /** @param throughBatch the last batch whose rows have outlived the contract's retention; 0 for none */
    public record Expiry(
            String dataset,
            long throughBatch,
            boolean dryRun,
            @Nullable Acceptance accept) {}

    /** @param rebuilt the majors whose rows were to change; one that is blocked has not */
    public record Swept(List<Rebuilt> rebuilt, List<Tidied> tidied) {}

    /** What one major's silver is made of. */
    public record Accepted(int major, BatchSet batches) {}

    @ActivityInterface
    public interface OfBronze {
        long lastExpiredBatch(RegistryActivities.Kept dataset);

        /** Takes out the rows that have outlived a retention by column. A dry run also says what silver would lose. */
        List<Tidied> thinBronze(RegistryActivities.Kept dataset, List<Accepted> accepted, boolean dryRun);

        Tidied tidyBronze(Expiry expiry);

        /** Reads again the originals of the batches whose files are lost or damaged, if there are any. */
        Tidied restoreBronze(ReworkRequest request);
    }

    /** All reach the retired majors too. */
    @ActivityInterface
    public interface OfSilver {
        Swept tidySilver(Expiry expiry);

        /** Builds the dataset's tables again without whoever has been erased, as their only version. */
        Swept eraseFromSilver(ReworkRequest request);

        /** Looks for the person in the tables of every dataset with personal data. */
        List<Tidied> searchSilver(EraseRequest request);

        List<Accepted> acceptedBatches(String dataset);
    }
}
