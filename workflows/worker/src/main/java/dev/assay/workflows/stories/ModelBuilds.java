package dev.assay.workflows.stories;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.core.TableName;
import dev.assay.workflows.api.GoldActivities;
import dev.assay.workflows.api.RegistryActivities.PlannedModel;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds each model as soon as those that it reads are built, so that independent branches run side by side. */
final class ModelBuilds {
    private ModelBuilds() {}

    static List<ModelOutcome> run(GoldActivities gold, List<PlannedModel> plan) {
        Map<TableName, Promise<ModelOutcome>> builds = new LinkedHashMap<>();
        for (PlannedModel model : plan) {
            List<Promise<ModelOutcome>> inputs =
                    model.after().stream().map(builds::get).toList();
            builds.put(model.table(), Async.function(() -> build(gold, model.table(), inputs)));
        }
        return builds.values().stream().map(Promise::get).toList();
    }

    private static ModelOutcome build(GoldActivities gold, TableName table, List<Promise<ModelOutcome>> inputs) {
        for (Promise<ModelOutcome> promised : inputs) {
            ModelOutcome input = promised.get();
            if (input.status() == Status.FAILED || input.status() == Status.SKIPPED) {
                return ModelOutcome.notBuilt(table, Status.SKIPPED, input.table() + " was not built");
            }
        }
        return gold.buildModel(table);
    }
}
