package dev.assay.workflows.definitions;

import dev.assay.api.checks.Acceptance;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.RevertRequest;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.runs.Run;
import dev.assay.core.Service;
import dev.assay.workflows.api.MaintenanceActivities;
import dev.assay.workflows.api.Rebuild;
import dev.assay.workflows.api.Replay;
import dev.assay.workflows.api.Revert;
import dev.assay.workflows.api.SilverActivities;
import dev.assay.workflows.api.SilverActivities.Changes;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The changes to silver that bring no new batch. */
public final class ReworkWorkflows {
    private ReworkWorkflows() {}

    public static final class RevertWorkflow implements Revert {
        @Override
        public Outcome run(RevertRequest request) {
            Progress progress = new Progress(Run.Kind.REVERT, request, request.dataset(), request.batchId());
            return rework(progress, request.accept(), silver -> silver.revertBatch(request));
        }
    }

    public static final class ReplayWorkflow implements Replay {
        @Override
        public Outcome run(ReworkRequest request) {
            Progress progress = new Progress(Run.Kind.REPLAY, request, request.dataset(), null);
            return rework(progress, request.accept(), silver -> silver.replayQuarantine(request));
        }
    }

    public static final class RebuildWorkflow implements Rebuild {
        @Override
        public Outcome run(ReworkRequest request) {
            Progress progress = new Progress(Run.Kind.REBUILD, request, request.dataset(), null);
            return rework(progress, request.accept(), silver -> {
                if (Workflow.getVersion("restore-bronze", Workflow.DEFAULT_VERSION, 1) == 1) {
                    Tidied restored = Services.stub(MaintenanceActivities.OfBronze.class, Service.INGEST)
                            .restoreBronze(request);
                    progress.tidied(List.of(restored));
                }
                return silver.rebuildSilver(request);
            });
        }
    }

    private static Outcome rework(
            Progress progress, @Nullable Acceptance accept, Function<SilverActivities, Changes> change) {
        Services services = new Services();
        return progress.finish(() -> {
            progress.pastBronze();
            return new Downstream(services, progress).follow(change.apply(services.silver), accept);
        });
    }
}
