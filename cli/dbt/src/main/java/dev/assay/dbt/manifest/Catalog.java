package dev.assay.dbt.manifest;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The columns that the warehouse had when dbt wrote catalog.json, by the nodes' ids. */
public record Catalog(Map<String, Table> nodes, Map<String, Table> sources) {
    public record Table(Map<String, Column> columns) {}

    public record Column(String name, String type, int index) {}

    /** Empty if the warehouse had no such table. */
    public List<Column> columnsOf(DbtNode node) {
        return Optional.ofNullable((node.is("source") ? sources : nodes).get(node.uniqueId())).stream()
                .flatMap(table -> table.columns().values().stream())
                .sorted(Comparator.comparing(Column::index))
                .toList();
    }
}
