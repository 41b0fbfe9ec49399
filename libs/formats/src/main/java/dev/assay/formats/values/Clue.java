package dev.assay.formats.values;

/** What one cell tells of the {@link Convention} of its column. */
public enum Clue {
    /** 12.5 */
    POINT,
    /** 1,234.5 or 1,234,567 */
    POINT_WITH_THOUSANDS,
    /** 12,5 */
    COMMA,
    /** 1.234,5 or 1.234.567 */
    COMMA_WITH_THOUSANDS,
    /** 1.234 */
    POINT_OR_THOUSANDS,
    /** 1,234 */
    COMMA_OR_THOUSANDS,
    /** 20/08/2026 */
    DAY_FIRST,
    /** 08/20/2026 */
    MONTH_FIRST,
    /** 03/04/2026 */
    DAY_OR_MONTH_FIRST
}
