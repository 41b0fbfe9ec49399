package dev.assay.workflows.definitions;

import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.api.runs.Run;
import dev.assay.core.TableName;
import dev.assay.workflows.api.Rollback;
import dev.assay.workflows.api.SilverActivities.Changes;
import java.util.List;

public final class RollbackWorkflow implements Rollback {
    private final Services services = new Services();

    /** The model is in its own plan too: it is held and so not built, and its copy in PostgreSQL follows. */
    @Override
    public Outcome run(RollbackRequest request) {
        Progress progress = new Progress(Run.Kind.ROLLBACK, request, null, null);
        return progress.finish(() -> {
            progress.pastSilver(new Changes(List.of(), List.of()));
            if (Downstream.makesReleases()) {
                Downstream downstream = new Downstream(services, progress);
                return downstream.conclude(downstream.release(ReleaseOrder.of(request)), List.of());
            }
            TableName table = services.modelsOf(request.table().layer()).rollBackModel(request);
            return new Downstream(services, progress)
                    .build(
                            services.registry.planModels(List.of(), List.of(table)),
                            model -> BuildOrder.of(model, request.accept()),
                            List.of());
        });
    }
}
