package dev.assay.query.overview;

import dev.assay.api.batches.Build;
import dev.assay.api.batches.Verdict;
import dev.assay.api.freshness.Freshness;
import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.query.TableDescription;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.runs.Run;
import dev.assay.api.serving.ServedCopy;
import dev.assay.api.sources.SourceStatus;
import dev.assay.contracts.model.Contract;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the services say of all tables, before any role's limits.
 *
 * @param edges by the id of the node that they lead to
 * @param verdicts on each major's last load if that is blocked, else on its newest batch
 * @param builds each model's newest
 * @param lastRuns by dataset
 * @param gaps why a service could not be asked
 */
record LakeState(
        Map<TableName, TableDescription> tables,
        Map<String, List<LineageGraph.Edge>> edges,
        Map<String, DatasetEntry> datasets,
        Map<TableName, Contract> modelContracts,
        List<SourceStatus> sources,
        Map<TableName, Freshness> freshness,
        Map<TableName, Verdict> verdicts,
        Map<TableName, Build> builds,
        Map<TableName, ServedCopy> copies,
        Map<String, Run> lastRuns,
        List<String> gaps) {

    /** @param node a table's name, or a consumer's id */
    List<TableName> inputsOf(String node) {
        return edges.getOrDefault(node, List.of()).stream()
                .flatMap(edge -> TableName.find(edge.from()).stream())
                .filter(tables::containsKey)
                .toList();
    }

    /** Empty for a model, which silver can hold too. */
    Optional<DatasetEntry> datasetOf(TableName table) {
        if (table.layer() == Layer.BRONZE) {
            return Optional.ofNullable(datasets.get(table.name()));
        }
        return table.layer().holdsModels() || table.major().isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(datasets.getOrDefault(table.stem(), datasets.get(table.dataset())));
    }
}
