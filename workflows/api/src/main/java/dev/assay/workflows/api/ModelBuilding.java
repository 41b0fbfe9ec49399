package dev.assay.workflows.api;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;
import java.util.List;

/** Each layer's service builds that layer's models. */
@ActivityInterface
public interface ModelBuilding {
    ModelOutcome buildModel(BuildOrder order);

    /** Gives the table's own name, where the request has its alias. */
    TableName rollBackModel(RollbackRequest request);

    /** This service's tables with a stored version that was built from any of these, however indirectly. */
    List<TableName> modelsBuiltFrom(List<String> datasets, List<TableName> models);

    /** Builds it as its only version, or else takes the person out of the one that stands; and then looks for them. */
    ModelOutcome eraseFromModel(TableName model, EraseRequest request);

    Tidied tidyModel(TableName model, boolean dryRun);
}
