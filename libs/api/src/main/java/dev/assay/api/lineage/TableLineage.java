package dev.assay.api.lineage;

import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns, each followed one step back.
 *
 * @param dataset null for a model
 * @param sql null unless it is a model
 * @param rows what decides which rows it has
 * @param doubt why its SQL cannot be followed
 */
public record TableLineage(
        TableName table,
        @Nullable String dataset,
        @Nullable String sql,
        List<TableName> inputs,
        List<Column> columns,
        List<Input> rows,
        @Nullable String doubt) {

    public TableLineage withoutSql() {
        return new TableLineage(table, dataset, null, inputs, columns, rows, doubt);
    }

    public record Column(String name, String type, List<Input> inputs) {}

    /** @param path a column and then any nested fields; empty for the table's rows, which {@code count(*)} takes */
    public record Input(TableName table, List<String> path, Role role) {}
}
