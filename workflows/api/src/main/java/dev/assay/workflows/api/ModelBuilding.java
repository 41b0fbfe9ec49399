package dev.assay.workflows.api;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.Released;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;
import java.util.List;

/** Each layer's service builds that layer's models. */
@ActivityInterface
public interface ModelBuilding {
    Released releaseModels(ReleaseOrder order);

    /** For a run that release 0.1.0 began, as is {@link #rollBackModel}. */
    ModelOutcome buildModel(BuildOrder order);

    /** Gives the table's own name, where the request has its alias. */
    TableName rollBackModel(RollbackRequest request);

    /** This service's tables with a stored version that was built from any of these, however indirectly. */
    List<TableName> modelsBuiltFrom(List<String> datasets, List<TableName> models);

    /** Builds it as its only version, or else takes the person out of the one that stands; and then looks for them. */
    ModelOutcome eraseFromModel(TableName model, EraseRequest request);

    Tidied tidyModel(TableName model, boolean dryRun);
}
