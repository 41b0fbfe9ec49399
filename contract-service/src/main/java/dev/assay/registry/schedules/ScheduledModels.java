package dev.assay.registry.schedules;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.TableName;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A model with a schedule of its own is built only when it is asked for, and not for a change upstream. */
public final class ScheduledModels {
    private ScheduledModels() {}

    /** Empty unless it has a schedule. */
    public static Optional<TableSettings> scheduled(Registry registry, StoredModel model) {
        return registry.datasetOf(model)
                .map(Dataset::table)
                .filter(table -> table.schedule() != null && table.materialized() != TableSettings.Materialized.VIEW);
    }

    /** The models among the tables and those that follow from them, each after those that it reads. */
    public static List<StoredModel> toBuild(Registry registry, List<TableName> changed) {
        Graph graph = registry.graph();
        Set<TableName> reached = new HashSet<>(changed);
        for (Deque<TableName> open = new ArrayDeque<>(changed); !open.isEmpty(); ) {
            for (StoredModel reader : graph.readersOf(open.pop())) {
                if (scheduled(registry, reader).isEmpty() && reached.add(reader.table())) {
                    open.push(reader.table());
                }
            }
        }
        return graph.downstreamOf(changed).stream()
                .filter(model -> reached.contains(model.table()))
                .toList();
    }
}
