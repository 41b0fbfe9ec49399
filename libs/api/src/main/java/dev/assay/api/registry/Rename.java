package dev.assay.api.registry;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A model or a dataset that takes another name. A dataset goes by its bronze table.
 *
 * @param revision of the registry's change that asked for it
 * @param majors a dataset's, the retired ones too
 */
public record Rename(long revision, TableName from, TableName to, List<Integer> majors) {
    public boolean ofDataset() {
        return from.layer() == Layer.BRONZE;
    }

    /** The old name of every table that it may have, by the new one. */
    public Map<TableName, TableName> tables() {
        Map<TableName, TableName> tables = new TreeMap<>(Map.of(to, from));
        for (int major : majors) {
            List<TableName> old = new DatasetMajor(from.name(), major).tables();
            List<TableName> next = new DatasetMajor(to.name(), major).tables();
            for (int i = 0; i < old.size(); i++) {
                tables.put(next.get(i), old.get(i));
            }
        }
        return tables;
    }

    /** Under its old name or its new one. */
    public boolean concerns(TableName table) {
        Map<TableName, TableName> tables = tables();
        return tables.containsKey(table) || tables.containsValue(table);
    }

    /** As a person writes it: a model with its layer, and a dataset without. */
    public String oldName() {
        return ofDataset() ? from.name() : from.toString();
    }

    public String newName() {
        return ofDataset() ? to.name() : to.toString();
    }
}
