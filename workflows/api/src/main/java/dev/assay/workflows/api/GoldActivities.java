package dev.assay.workflows.api;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;

@ActivityInterface
public interface GoldActivities {
    ModelOutcome buildModel(TableName model);

    void purgeModel(TableName model);
}
