package dev.assay.contracts.diff;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One difference between two contracts.
 *
 * @param column a dotted path, by the names in the old contract, which are those that consumers use; the parts of an
 *     array and a map are called item, key and value
 * @param values the enum values added or removed; for a renamed column, its new name
 */
public record Change(
        Bump bump,
        ChangeKind kind,
        @Nullable String dataset,
        @Nullable String column,
        String description,
        List<String> values) {
    /** Whether it lets in values that consumers have never seen, without the notice that a new major gives them. */
    public boolean tellsConsumers() {
        return kind == ChangeKind.ENUM_VALUE_ADDED || kind == ChangeKind.ROW_RULE_LOOSENED;
    }

    /** The dataset and column, as messages name them. */
    public String place() {
        if (dataset == null) {
            return "contract";
        }
        return column == null ? dataset : dataset + "." + column;
    }
}
