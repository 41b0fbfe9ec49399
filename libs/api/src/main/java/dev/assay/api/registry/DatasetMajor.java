package dev.assay.api.registry;

import dev.assay.core.Layer;
import dev.assay.core.TableName;

/** One major version of one dataset, written {@code orders@2}. */
public record DatasetMajor(String dataset, int major) {
    public TableName silver() {
        return TableName.versioned(Layer.SILVER, dataset, major);
    }

    @Override
    public String toString() {
        return dataset + "@" + major;
    }
}
