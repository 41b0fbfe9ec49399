package dev.assay.lakehouse.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType.Scalar;

/** Why a row is rejected, in the same words on every engine. Those of a constraint are in its {@link ValueRule}. */
public final class Reasons {
    public static final String MALFORMED_LINE =
            "malformed line: broken quotes, more or fewer cells than the header, or no valid JSON object";
    public static final String MISSING = "required, but missing";
    public static final String TOTALS = "a row of totals, which equals the sums above it";
    public static final String OUTSIDE_ENUM = "not one of ";

    private Reasons() {}

    public static String notOfType(Column column) {
        if (column.type() == Scalar.TEXT || column.type() == Scalar.JSON) {
            return column.type() == Scalar.TEXT ? "not text" : "not JSON";
        }
        String label = column.type().label();
        String format = column.input().format();
        return "not " + ("aeiou".indexOf(label.charAt(0)) >= 0 ? "an " : "a ") + label
                + (format == null ? "" : " written as " + format);
    }
}
