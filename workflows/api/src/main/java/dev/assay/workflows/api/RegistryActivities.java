package dev.assay.workflows.api;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.runs.Selection;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ActivityInterface
public interface RegistryActivities {
    /** Tells the owners and consumers what they must know of these changes, and says what is to be built. */
    Announced announceSilver(SilverActivities.Changes changes);

    /** Silver, gold or both, in that order: those whose services have a model to build. */
    List<Layer> layersToBuild(Selection selection);

    /** Deletes the tables of every environment, since they may have rows that production no longer has. */
    void clearEnvironments();

    /** Lets the runs that have waited for it go on. */
    void endRollout(String id);

    /** Tells as {@link #announceSilver} does. Only a run that release 0.1.0 began builds by its plan, or by those below. */
    Report reportSilver(SilverActivities.Changes changes);

    /** Tells the owners of the gates that failed, and gives their names. */
    List<String> reportModels(List<ModelOutcome> models);

    /** These models and all that are downstream of them or of the datasets, each after those that it reads. */
    List<PlannedModel> planModels(List<String> datasets, List<TableName> models);

    /** All that is downstream of any major of the datasets, models with a schedule included. */
    List<PlannedModel> planEveryModel(List<String> datasets);

    /** Takes the values that they quote out of these datasets' notifications. */
    void forgetExamples(List<String> datasets);

    @ActivityMethod(name = "Estate")
    Inventory inventory();

    /** Null once the major is retired, reinstated or removed. */
    @Nullable
    Notice noticeOf(DatasetMajor major);

    /** Reminds the consumers who have not acknowledged, once for each {@code due}. */
    void remindConsumers(DatasetMajor major, Instant due);

    /** Retires the major, unless it is still in use: then the owner is told. False if it is still deprecated. */
    boolean retireIfUnused(DatasetMajor major, Instant now);

    /** @param after the models of the same plan that it reads */
    record PlannedModel(TableName table, List<TableName> after) {}

    /** @param notified the owners and consumers to whom a notification is on its way */
    record Report(List<String> notified, List<PlannedModel> models) {}

    /** @param layers as {@link #layersToBuild} gives them */
    record Announced(List<String> notified, Selection selection, List<Layer> layers) {}

    record Notice(Instant givenAt, Instant endsAt) {}

    /** All that has tables. */
    record Inventory(List<Kept> datasets, List<TableName> models) {}

    /**
     * @param retention of batches: the longest that any of its live majors promises; null if one of them sets no end
     * @param byColumn one for each of them; null unless all have one
     */
    record Kept(
            String name,
            @Nullable String retention,
            @Nullable List<KeptByColumn> byColumn) {}

    record KeptByColumn(int major, String column, String retention) {}
}
