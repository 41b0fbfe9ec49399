package dev.assay.workflows.definitions;

import dev.assay.api.registry.Rename;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.workflows.api.RenameActivities;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Carries out the registry's renames, and lets a batch that was on its way follow its dataset. */
final class Renaming {
    /** How a step fails when its dataset, or a parent of that, is renamed under it. */
    private static final Set<String> SYMPTOMS =
            Set.of(ErrorCode.RENAMED.name(), ErrorCode.UNKNOWN_TABLE.name(), ErrorCode.NOT_FOUND.name());

    private static final int TRIES = 3;

    private Renaming() {}

    /** Whichever apply asked for them. It cannot be cancelled, since all work on those tables waits for it. */
    static void finishAll(Progress progress) {
        if (Workflow.getVersion("renames", Workflow.DEFAULT_VERSION, 1) != 1) {
            return;
        }
        RenameActivities.OfRegistry registry = Services.stub(RenameActivities.OfRegistry.class, Service.CONTRACT);
        Progress.whateverHappens(() -> {
            for (Rename rename : registry.unfinishedRenames()) {
                keepersOf(rename)
                        .forEach(service -> Services.stub(RenameActivities.OfLayer.class, service)
                                .moveToNewName(rename));
                if (rename.ofDataset()) {
                    progress.renameRuns(rename);
                }
                registry.finishRename(rename);
            }
        });
    }

    /** Does the work again, under the name that the ledger now has for the batch, if a rename may have got in its way. */
    static <T> T following(PromoteRequest batch, Services services, Function<PromoteRequest, T> work) {
        return despiteRenames(
                "batches-follow-renames",
                tries -> work.apply(
                        tries == 1
                                ? batch
                                : new PromoteRequest(
                                        services.ingest.appendToBronze(batch).dataset(), batch.batchId())));
    }

    /** A delivery goes by its id, so its steps find the new names by themselves. */
    static <T> T followingDelivery(Supplier<T> work) {
        return despiteRenames("deliveries-follow-renames", tries -> work.get());
    }

    private static <T> T despiteRenames(String change, IntFunction<T> work) {
        for (int tries = 1; ; tries++) {
            try {
                return work.apply(tries);
            } catch (ActivityFailure failure) {
                if (tries == TRIES
                        || !(failure.getCause() instanceof ApplicationFailure cause
                                && SYMPTOMS.contains(cause.getType()))
                        || Workflow.getVersion(change, Workflow.DEFAULT_VERSION, 1) != 1) {
                    throw failure;
                }
            }
        }
    }

    /** Silver goes before bronze, which a promotion that is under way still reads. */
    private static List<Service> keepersOf(Rename rename) {
        return switch (rename.from().layer()) {
            case BRONZE -> List.of(Service.SILVER, Service.INGEST);
            case SILVER, QUARANTINE -> List.of(Service.SILVER);
            case GOLD, PLATINUM -> List.of(Service.GOLD);
        };
    }
}
