package dev.assay.registry.planning;

import dev.assay.api.registry.Plan;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.Cancellation;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.engine.Scope;
import dev.assay.engine.Select;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import dev.assay.sql.incremental.Derivation;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Says how models will follow their inputs, and refuses one that is to be incremental and cannot be. */
record IncrementalChecks(Registry before, Registry registry, Planner planner, Function<StoredModel, Scope> inputs) {
    /** An input's new columns can change what a name means, so these are asked whenever they are reached. */
    Optional<Finding> refusal(StoredModel model) {
        if (registry.settingsOf(model).materialized() != TableSettings.Materialized.INCREMENTAL) {
            return Optional.empty();
        }
        return derivation(model)
                .obstacle()
                .map(obstacle -> Finding.error(
                        model.file(),
                        obstacle.line(),
                        model.table() + " cannot be incremental: " + obstacle.why()
                                + ". Change the SQL, or set `materialized: table`."));
    }

    /** For a project that has passed its checks. */
    Plan.Step described(Plan.Step step) {
        TableName table = TableName.parse(step.name());
        StoredModel model = registry.model(table).orElseThrow();
        return registry.isView(model) || before.model(table).equals(Optional.of(model))
                ? step
                : new Plan.Step(step.name(), step.action(), step.diff(), builds(model), step.notes());
    }

    private Plan.Builds builds(StoredModel model) {
        TableSettings settings = registry.settingsOf(model);
        Derivation derivation = derivation(model);
        Optional<String> never = derivation.obstacle().map(Derivation.Obstacle::why);
        if (never.isPresent()) {
            return new Plan.Builds(false, List.of(never.get()));
        }
        if (planner.engines().asksForSpark(settings)
                && settings.materialized() != TableSettings.Materialized.INCREMENTAL) {
            return new Plan.Builds(false, List.of("it asks for Spark"));
        }
        return new Plan.Builds(
                true,
                derivation.others().entrySet().stream()
                        .map(input -> "when " + input.getKey() + " changes, since "
                                + input.getValue().why())
                        .toList());
    }

    private Derivation derivation(StoredModel model) {
        return new DuckDbEngine(planner.engine())
                .increments(
                        new Select(model.sql(), inputs.apply(model), false, UnaryOperator.identity()),
                        new Cancellation())
                .trace()
                .derivation();
    }
}
