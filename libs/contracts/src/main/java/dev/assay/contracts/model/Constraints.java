package dev.assay.contracts.model;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules that one value can break, beside its type. NULL breaks none of them.
 *
 * @param allowedValues as written; empty allows any
 * @param pattern in RE2's syntax, found anywhere in the text unless it is anchored
 * @param minLength in code points for text, in items for an array or a map
 * @param multipleOf above zero
 * @param unchecked rules that are declared, and that Assay cannot check
 */
public record Constraints(
        List<String> allowedValues,
        @Nullable String pattern,
        @Nullable Bound minimum,
        @Nullable Bound maximum,
        @Nullable Integer minLength,
        @Nullable Integer maxLength,
        @Nullable StringFormat format,
        @Nullable BigDecimal multipleOf,
        boolean uniqueItems,
        List<Argument> unchecked) {
    /** The unchecked rule that every vector has, and nothing else. */
    public static final String ELEMENT_TYPE = "elementType";

    public static final Constraints NONE =
            new Constraints(List.of(), null, null, null, null, null, null, null, false, List.of());

    /** @param value a plain decimal number, or an ISO 8601 date, time or timestamp, as the column's type asks */
    public record Bound(String value, boolean exclusive) {}
}
