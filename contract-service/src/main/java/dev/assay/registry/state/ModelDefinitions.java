package dev.assay.registry.state;

import dev.assay.api.registry.Model;
import dev.assay.api.registry.Rehearsal;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Gives a model as a build needs it: with its views spelt out, and the table that each name stands for. */
public final class ModelDefinitions {
    private static final Derived<Map<TableName, List<Model.OldSeed>>> OLD_SEEDS =
            new Derived<>(ModelDefinitions::oldSeedsByModel);

    private final Registry registry;
    private final UnaryOperator<TableName> resolve;
    private final Map<TableName, Model.View> views = new LinkedHashMap<>();

    private ModelDefinitions(Registry registry, UnaryOperator<TableName> resolve) {
        this.registry = registry;
        this.resolve = resolve;
    }

    public static Model of(Registry registry, StoredModel model, UnaryOperator<TableName> resolve) {
        ModelDefinitions definitions = new ModelDefinitions(registry, resolve);
        List<Model.Input> inputs = definitions.stored(model.reads());
        List<Model.Input> ruleInputs = definitions.stored(model.ruleReads());
        return new Model(
                model.table(),
                model.file(),
                model.sql(),
                inputs,
                List.copyOf(definitions.views.values()),
                registry.contractOf(model)
                        .map(StoredContract::stored)
                        .map(own ->
                                new Model.OwnContract(own.id(), own.version(), own.file(), own.source(), ruleInputs))
                        .orElse(null),
                model.overlay(),
                null,
                OLD_SEEDS.of(registry).getOrDefault(model.table(), List.of()));
    }

    /** The models that are new, or have another SQL, contract or overlay. */
    public static List<TableName> changedBetween(Registry before, Registry after) {
        return after.models().stream()
                .filter(model -> before.model(model.table())
                        .filter(old -> old.sql().equals(model.sql())
                                && old.overlay().equals(model.overlay())
                                && before.datasetOf(old).equals(after.datasetOf(model)))
                        .isEmpty())
                .map(StoredModel::table)
                .toList();
    }

    public static Rehearsal rehearsal(Registry before, Registry after) {
        Graph graph = after.graph();
        return new Rehearsal(
                graph.downstreamOf(changedBetween(before, after)).stream()
                        .map(model -> of(after, model, graph::liveTableOf))
                        .toList(),
                after.majors().stream()
                        .filter(major -> before.major(major.id())
                                .filter(old -> before.datasetOf(old).equals(after.datasetOf(major)))
                                .isEmpty())
                        .map(major -> major.id().silver())
                        .toList());
    }

    private static Map<TableName, List<Model.OldSeed>> oldSeedsByModel(Registry registry) {
        Map<TableName, List<Model.OldSeed>> seeds = new HashMap<>();
        for (Major major : registry.majors()) {
            Long batch = major.oldSeed();
            if (batch != null) {
                TableName table = major.id().silver();
                registry.graph()
                        .downstreamOf(List.of(table))
                        .forEach(model -> seeds.computeIfAbsent(model.table(), any -> new ArrayList<>())
                                .add(new Model.OldSeed(table, batch)));
            }
        }
        return seeds;
    }

    private List<Model.Input> stored(List<TableName> names) {
        Set<Model.Input> inputs = new LinkedHashSet<>();
        for (TableName name : names) {
            TableName table = resolve.apply(name);
            Optional<StoredModel> view = registry.model(table).filter(registry::isView);
            if (view.isPresent()) {
                inputs.addAll(stored(view.get().reads()));
                views.putIfAbsent(
                        name, new Model.View(name, view.get().sql(), view.get().reads()));
            } else {
                inputs.add(new Model.Input(name, table));
            }
        }
        return List.copyOf(inputs);
    }
}
