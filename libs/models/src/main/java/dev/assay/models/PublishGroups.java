package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.runs.BuildPlan;
import dev.assay.core.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds back the models of a group in which one was not built, a model whose history failed, and whatever was built from those.
 *
 * @param rolledBack in this very release, with their groups
 */
record PublishGroups(BuildPlan plan, Map<TableName, ModelOutcome> outcomes, List<TableName> rolledBack) {
    /** Changes their outcomes, and gives their tables. */
    Set<TableName> holdBack() {
        Set<TableName> held = new HashSet<>();
        for (int before = -1; before < held.size(); ) {
            before = held.size();
            Map<String, ModelOutcome> causes = new HashMap<>();
            for (BuildPlan.Step step : plan.steps()) {
                if (step.group() != null
                        && !rolledBack.contains(step.table())
                        && stopsItsGroup(of(step.table()).status())) {
                    causes.putIfAbsent(step.group(), of(step.table()));
                }
            }
            for (BuildPlan.Step step : plan.steps()) {
                if (of(step.table()).status() == Status.BUILT) {
                    Optional.ofNullable(step.group())
                            .map(causes::get)
                            .map(cause -> behind(
                                    step,
                                    cause,
                                    "of its publishGroup " + step.group() + " is "
                                            + cause.status().label()))
                            .or(() -> stoppedHistoryOf(step.table())
                                    .map(history -> behind(step, history, "could not record it")))
                            // Its inputs too, since a view on the way is never held back.
                            .or(() -> Stream.concat(step.after().stream(), step.inputs())
                                    .filter(held::contains)
                                    .findFirst()
                                    .map(input -> behind(step, of(input), "was not published")))
                            .ifPresent(outcome -> {
                                outcomes.put(step.table(), outcome);
                                held.add(step.table());
                            });
                }
            }
        }
        return held;
    }

    private Optional<ModelOutcome> stoppedHistoryOf(TableName model) {
        return ModelHistory.tableOf(model)
                .map(outcomes::get)
                .filter(history -> history.status() == Status.FAILED
                        && plan.steps().stream()
                                .flatMap(step -> Stream.ofNullable(step.model()))
                                .anyMatch(other -> model.equals(other.overlay().historyOf())));
    }

    /** One that has never had data leaves no reader with figures that disagree. */
    private static boolean stopsItsGroup(Status status) {
        return status != Status.BUILT && status != Status.CURRENT && status != Status.WAITING;
    }

    private static ModelOutcome behind(BuildPlan.Step step, ModelOutcome cause, String why) {
        return ModelOutcome.notBuilt(
                step.table(),
                cause.status().stopsDownstream() ? Status.SKIPPED : cause.status(),
                cause.table() + " " + why);
    }

    private ModelOutcome of(TableName table) {
        return Objects.requireNonNull(outcomes.get(table));
    }
}
