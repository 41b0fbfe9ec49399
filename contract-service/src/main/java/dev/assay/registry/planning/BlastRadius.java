package dev.assay.registry.planning;

import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.Plan;
import dev.assay.contracts.diff.Change;
import dev.assay.contracts.diff.ChangeKind;
import dev.assay.core.TableName;
import dev.assay.lakehouse.duckdb.UserSql;
import dev.assay.lakehouse.engine.EngineSettings;
import dev.assay.lakehouse.sql.ColumnUse;
import dev.assay.lakehouse.sql.ParsedSelect;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows a change to a contract through the models to the consumers. */
final class BlastRadius {
    private final Graph graph;
    private final EngineSettings engine;
    private final Map<TableName, Optional<ParsedSelect>> parsed = new HashMap<>();

    BlastRadius(Graph graph, EngineSettings engine) {
        this.graph = graph;
        this.engine = engine;
    }

    /** @param tables those that are under the old version */
    Plan.Impact of(Change change, List<TableName> tables) {
        // For each table that the change reaches, the names under which the column may be in it.
        Map<TableName, Set<String>> reached = new LinkedHashMap<>();
        String column = change.column();
        tables.forEach(table -> reached.put(table, column == null ? Set.of() : Set.of(column.split("\\.")[0])));
        List<Plan.Literal> literals = new ArrayList<>();
        for (StoredModel model : graph.downstreamOf(tables)) {
            List<TableName> inputs = graph.resolve(model.reads()).stream()
                    .filter(reached::containsKey)
                    .toList();
            if (inputs.isEmpty()) {
                continue;
            }
            Set<String> names = new HashSet<>();
            inputs.forEach(input -> names.addAll(reached.getOrDefault(input, Set.of())));
            Optional<ColumnUse> use = select(model).map(select -> new ColumnUse(select, names));
            // A model built on an affected model is affected, whichever of its columns it takes.
            if (column == null
                    || !tables.containsAll(inputs)
                    || use.filter(ColumnUse::isUsed).isPresent()) {
                reached.put(model.table(), use.map(ColumnUse::names).orElse(names));
            }
            if (change.kind() == ChangeKind.ENUM_VALUE_REMOVED) {
                use.stream()
                        .flatMap(found -> found.comparisonsWith(change.values()).stream())
                        .forEach(found -> literals.add(
                                new Plan.Literal(model.table(), model.file(), found.line(), found.value())));
            }
        }
        return new Plan.Impact(
                change.bump().label(),
                change.dataset(),
                column,
                change.description(),
                reached.keySet().stream()
                        .filter(table -> !tables.contains(table))
                        .toList(),
                graph.directConsumersOf(reached.keySet()).stream()
                        .map(Consumer::name)
                        .toList(),
                literals);
    }

    /** Empty for SQL that does not parse, which the plan reports by itself. */
    private Optional<ParsedSelect> select(StoredModel model) {
        return parsed.computeIfAbsent(model.table(), table -> {
            try {
                return Optional.of(UserSql.parse(engine, model.sql()));
            } catch (ParsedSelect.Refusal e) {
                return Optional.empty();
            }
        });
    }
}
