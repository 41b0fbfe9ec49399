package dev.assay.workflows.api;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.api.upkeep.Tidied;
import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;

/** Each layer's service builds that layer's models. */
@ActivityInterface
public interface ModelBuilding {
    ModelOutcome buildModel(BuildOrder order);

    /** Gives the table's own name, where the request has its alias. */
    TableName rollBackModel(RollbackRequest request);

    Tidied tidyModel(TableName model, boolean dryRun);
}
