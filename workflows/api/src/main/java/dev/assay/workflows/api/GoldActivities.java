package dev.assay.workflows.api;

import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;

@ActivityInterface
public interface GoldActivities {

    void purgeModel(TableName model);
}
