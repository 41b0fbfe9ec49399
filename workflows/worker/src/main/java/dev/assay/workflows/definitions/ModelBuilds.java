package dev.assay.workflows.definitions;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.runs.BuildOrder;
import dev.assay.core.TableName;
import dev.assay.workflows.api.RegistryActivities.PlannedModel;
import io.temporal.workflow.Promise;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One activity for each model, as soon as those that it reads are done: for the runs that release 0.1.0 began, and for
 * erasing from models that are no longer registered.
 *
 * @param skips whether a model is left alone when one that it reads was not built
 */
record ModelBuilds(List<PlannedModel> plan, Function<TableName, ModelOutcome> step, boolean skips) {
    private static final int PASSES = 3;

    ModelBuilds(Services services, List<PlannedModel> plan, Function<TableName, BuildOrder> orders) {
        this(plan, table -> services.modelsOf(table.layer()).buildModel(orders.apply(table)), true);
    }

    /** A batch that came meanwhile may have left a model's inputs uneven. Another pass brings them level. */
    List<ModelOutcome> run() {
        Map<TableName, ModelOutcome> outcomes = new LinkedHashMap<>();
        for (int pass = 0;
                pass == 0
                        || (pass < PASSES
                                && outcomes.values().stream().anyMatch(each -> each.status() == Status.DEFERRED));
                pass++) {
            pass().forEach(outcome -> outcomes.merge(
                    outcome.table(),
                    outcome,
                    (earlier, later) ->
                            earlier.status() == Status.BUILT && later.status() == Status.CURRENT ? earlier : later));
        }
        return List.copyOf(outcomes.values());
    }

    private List<ModelOutcome> pass() {
        Map<TableName, Promise<ModelOutcome>> builds = new LinkedHashMap<>();
        SideBySide steps = new SideBySide();
        for (PlannedModel model : plan) {
            List<Promise<ModelOutcome>> inputs =
                    model.after().stream().map(builds::get).toList();
            builds.put(model.table(), steps.start(() -> build(model.table(), inputs)));
        }
        return builds.values().stream().map(Promise::get).toList();
    }

    private ModelOutcome build(TableName table, List<Promise<ModelOutcome>> inputs) {
        for (Promise<ModelOutcome> promised : inputs) {
            ModelOutcome input = promised.get();
            if (skips && (input.status().stopsDownstream() || input.status() == Status.DEFERRED)) {
                return ModelOutcome.notBuilt(
                        table,
                        input.status().stopsDownstream() ? Status.SKIPPED : Status.DEFERRED,
                        input.table() + " was not built");
            }
        }
        return step.apply(table);
    }
}
