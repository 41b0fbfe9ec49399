package dev.assay.api.batches;

import dev.assay.core.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One broken rule, over all the rows that break it.
 *
 * @param column a dotted path; null for a line that could not be split into cells
 * @param example the start of the value in {@code firstRow}; null if there is none, or it is personal data
 * @param strayValues for an enum, the commonest values outside it, unless they are personal data
 */
public record Rejection(
        @Nullable String column,
        String reason,
        long rows,
        long firstRow,
        @Nullable String example,
        List<String> strayValues) {

    /** Such as {@code "n/a", row 7}. */
    public String evidence() {
        List<String> others = strayValues.stream()
                .filter(value -> !value.equals(example))
                .map(Json::write)
                .toList();
        return (example == null ? "" : Json.write(example) + ", ") + "row " + firstRow
                + (others.isEmpty() ? "" : "; also " + String.join(", ", others));
    }
}
