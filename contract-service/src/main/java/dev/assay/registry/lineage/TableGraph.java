package dev.assay.registry.lineage;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.registry.state.Derived;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Which table is made from which. No SQL is bound for it, so it is quick and always certain. */
public final class TableGraph {
    private static final Derived<TableGraph> GRAPH = new Derived<>(TableGraph::new);

    private final Registry registry;
    private final Graph names;
    private final Map<TableName, List<TableName>> inputs = new TreeMap<>();
    private final Map<TableName, List<TableName>> readers = new HashMap<>();
    private final Map<TableName, String> datasets = new HashMap<>();
    private final Map<TableName, Major> majors = new HashMap<>();

    public static TableGraph of(Registry registry) {
        return GRAPH.of(registry);
    }

    private TableGraph(Registry registry) {
        this.registry = registry;
        this.names = registry.graph();
        registry.majors().forEach(this::add);
        registry.models().forEach(model -> inputs.put(model.table(), names.resolve(model.reads())));
        inputs.forEach((table, own) -> own.stream()
                .filter(input -> isFed(table))
                .forEach(input -> readers.computeIfAbsent(input, none -> new ArrayList<>())
                        .add(table)));
    }

    Registry registry() {
        return registry;
    }

    Graph names() {
        return names;
    }

    /** All but the retired ones. */
    List<TableName> tables() {
        return inputs.keySet().stream().filter(this::isFed).toList();
    }

    public List<TableName> inputsOf(TableName table) {
        return inputs.getOrDefault(table, List.of());
    }

    public List<TableName> readersOf(TableName table) {
        return readers.getOrDefault(table, List.of());
    }

    /** Empty for a model. */
    Optional<String> datasetOf(TableName table) {
        return Optional.ofNullable(datasets.get(table));
    }

    /** Empty for bronze and for a model. */
    Optional<Major> majorOf(TableName table) {
        return Optional.ofNullable(majors.get(table));
    }

    boolean isFed(TableName table) {
        return majorOf(table).map(Major::isFed).orElse(true);
    }

    boolean isHistory(TableName table) {
        return table.layer() == Layer.SILVER
                && majorOf(table)
                        .filter(major -> !major.id().silver().equals(table))
                        .isPresent();
    }

    private void add(Major major) {
        String dataset = major.id().dataset();
        TableName bronze = TableName.bronze(dataset);
        inputs.put(bronze, List.of());
        datasets.put(bronze, dataset);
        add(major, major.id().silver(), bronze);
        add(major, TableName.versioned(Layer.QUARANTINE, dataset, major.id().major()), bronze);
        if (registry.datasetOf(major).table().history()) {
            add(
                    major,
                    TableName.history(dataset, major.id().major()),
                    major.id().silver());
        }
    }

    private void add(Major major, TableName table, TableName input) {
        inputs.put(table, List.of(input));
        datasets.put(table, major.id().dataset());
        majors.put(table, major);
    }
}
