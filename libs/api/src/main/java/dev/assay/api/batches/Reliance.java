package dev.assay.api.batches;

import dev.assay.core.TableName;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * What rests on one major of a dataset alone, and so would go with it.
 *
 * @param batches those that it has accepted, and no other live major has
 */
public record Reliance(List<Long> batches, List<Children> children) {
    public static final Reliance NONE = new Reliance(List.of(), List.of());

    /** Published rows whose parents no other live major has. */
    public record Children(TableName table, long rows) {}

    /** A sentence, or nothing if there are none. */
    public String ofChildren() {
        return children.isEmpty()
                ? ""
                : children.stream()
                        .map(child -> String.format(Locale.ROOT, "%,d in %s", child.rows(), child.table()))
                        .collect(Collectors.joining(", ", "Rows whose parents only it has: ", "."));
    }
}
