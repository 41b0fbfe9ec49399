package dev.assay.api.batches;

import org.jspecify.annotations.Nullable;

/**
 * One broken rule, over all the rows that break it.
 *
 * @param column a dotted path; null for a line that could not be split into cells
 * @param example the start of the value in {@code firstRow}; null if there is none, or it is personal data
 */
public record Rejection(
        @Nullable String column,
        String reason,
        long rows,
        long firstRow,
        @Nullable String example) {

    /** How the reason begins for a value that is not in its enum. */
    public static final String OUTSIDE_ENUM = "not one of ";
}
