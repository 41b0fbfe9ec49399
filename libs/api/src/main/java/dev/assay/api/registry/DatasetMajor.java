package dev.assay.api.registry;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.List;

/** One major version of one dataset, written {@code orders@2}. */
public record DatasetMajor(String dataset, int major) {
    public TableName silver() {
        return TableName.versioned(Layer.SILVER, dataset, major);
    }

    @Override
    public String toString() {
        return dataset + "@" + major;
    }

    /** All that it may have: silver, its history, its deleted keys and its quarantine. */
    public List<TableName> tables() {
        return List.of(
                silver(),
                TableName.history(dataset, major),
                new TableName(Layer.SILVER, silver().name() + "_deletes"),
                TableName.versioned(Layer.QUARANTINE, dataset, major));
    }
}
