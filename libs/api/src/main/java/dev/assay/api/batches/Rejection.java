package dev.assay.api.batches;

import dev.assay.core.Json;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;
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

    /** Ends the reason of malformed lines where it has the numbers of the first alone. */
    public static final String AND_THE_LIKE = " (the others alike)";

    private static final Pattern INVISIBLE =
            Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}\\u034F\\u3164\\uFE00-\\uFE0F&&[^ ]]");

    private static final Pattern INVISIBLE_OR_ACCENT = Pattern.compile(INVISIBLE + "|\\p{Mn}");

    /** The same from batch to batch, whatever the counts and places in a malformed line's reason. */
    public String kind() {
        return column == null ? reason.replace(AND_THE_LIKE, "").replaceAll("[0-9]+", "") : column + ": " + reason;
    }

    /** In quotes, and with an escape for each character that could not be seen. */
    public static String shown(String value) {
        // An accent that stands apart from its letter looks like one that does not.
        return (Normalizer.isNormalized(value, Normalizer.Form.NFC) ? INVISIBLE : INVISIBLE_OR_ACCENT)
                .matcher(Json.write(value))
                .replaceAll(found -> "\\\\u%04X".formatted(found.group().codePointAt(0)));
    }

    /** Such as {@code "n/a", row 7}. */
    public String evidence() {
        List<String> others = strayValues.stream()
                .filter(value -> !value.equals(example))
                .map(Rejection::shown)
                .toList();
        return (example == null ? "" : shown(example) + ", ") + "row " + firstRow
                + (others.isEmpty() ? "" : "; also " + String.join(", ", others));
    }
}
