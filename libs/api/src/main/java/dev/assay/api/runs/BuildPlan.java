package dev.assay.api.runs;

import dev.assay.api.registry.Model;
import dev.assay.core.Labelled;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The models of one release as the registry has them at one moment, each after those that it reads. */
public record BuildPlan(List<Step> steps) {
    /**
     * @param layers whose models are wanted
     * @param moved tables with a newer version than these models have read, whose other readers must follow with them
     * @param rollout the id of the one that asks
     */
    public record Request(
            Selection selection,
            List<Layer> layers,
            List<TableName> moved,
            @Nullable String rollout) {}

    public enum Reason implements Labelled {
        /** The request names it, or a model of its group. */
        NAMED,
        /** An apply names it beside a change that does not reach it. Its hold stays, and no check of its is accepted. */
        UNTOUCHED,
        /** It is downstream of the change, or in a group with a model that is. */
        FOLLOWS,
        /** Another run's change is about to show in these models, and so must show in this one. */
        SHARES_AN_INPUT
    }

    /**
     * @param after the models that it reads and that the run builds too, in any layer
     * @param model null if it cannot be built at all, and {@code refusal} says why
     */
    public record Step(
            TableName table,
            Reason reason,
            List<TableName> after,
            @Nullable String group,
            @Nullable Model model,
            @Nullable String refusal) {
        /** With those of its gates. */
        public Stream<TableName> inputs() {
            return Stream.ofNullable(model).flatMap(Model::everyInput).map(Model.Input::table);
        }
    }

    public List<TableName> tables() {
        return steps.stream().map(Step::table).toList();
    }

    public List<TableName> tablesThat(Reason reason) {
        return steps.stream()
                .filter(step -> step.reason() == reason)
                .map(Step::table)
                .toList();
    }

    public Set<TableName> tablesAndInputs() {
        return steps.stream()
                .flatMap(step -> Stream.concat(Stream.of(step.table()), step.inputs()))
                .collect(Collectors.toSet());
    }
}
