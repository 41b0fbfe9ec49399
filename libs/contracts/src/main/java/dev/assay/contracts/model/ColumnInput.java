package dev.assay.contracts.model;

import dev.assay.core.Labelled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a column's value is taken from the input.
 *
 * @param sourceNames its other names in the input; its own name always matches too
 * @param defaultValue its value, as text, where the input has none; in the form that {@link Literals} gives, so
 *     a date is in ISO 8601 whatever the format
 * @param format how a date, time or timestamp is written, in the JDK's pattern letters or as a {@link TimeCount};
 *     null for ISO 8601
 * @param defaultZone the zone of a timestamp that names none; null for UTC
 * @param yearsFrom the first of the hundred years that two digits mean
 * @param symbol text before or after a number, which is dropped
 * @param sourceScale the decimals of a number that Debezium sends as bytes with no schema
 */
public record ColumnInput(
        List<String> sourceNames,
        List<ValueMapping> sourceValues,
        @Nullable String defaultValue,
        @Nullable String format,
        @Nullable String defaultZone,
        OnViolation onViolation,
        @Nullable Integer yearsFrom,
        @Nullable String symbol,
        @Nullable Integer sourceScale) {
    public static final ColumnInput AS_IT_COMES =
            new ColumnInput(List.of(), List.of(), null, null, null, OnViolation.QUARANTINE, null, null, null);

    /** The text as {@code sourceValues} leaves it. */
    public String mapped(String text) {
        return sourceValues.stream()
                .filter(mapping -> mapping.from().equals(text))
                .map(ValueMapping::to)
                .findFirst()
                .orElse(text);
    }

    public record ValueMapping(String from, String to) {}

    public enum OnViolation implements Labelled {
        QUARANTINE,
        BLOCK
    }
}
