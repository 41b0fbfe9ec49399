package dev.assay.contracts.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules that one value can break, beside its type. NULL breaks none of them.
 *
 * @param allowedValues as written; empty allows any
 * @param pattern in RE2's syntax, found anywhere in the text unless it is anchored
 * @param minLength in code points for text, in items for an array or a map
 */
public record Constraints(
        List<String> allowedValues,
        @Nullable String pattern,
        @Nullable Bound minimum,
        @Nullable Bound maximum,
        @Nullable Integer minLength,
        @Nullable Integer maxLength) {

    /** @param value a plain decimal number, or an ISO 8601 date, time or timestamp, as the column's type asks */
    public record Bound(String value, boolean exclusive) {}
}
