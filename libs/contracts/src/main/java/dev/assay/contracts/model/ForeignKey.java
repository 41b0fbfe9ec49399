package dev.assay.contracts.model;

import java.util.List;

/**
 * @param columns dotted paths within the dataset
 * @param targets for each column, {@code dataset.column}; as written if it is in another file
 */
public record ForeignKey(List<String> columns, List<String> targets) {
    @Override
    public String toString() {
        return String.join(", ", columns) + " to " + String.join(", ", targets);
    }
}
