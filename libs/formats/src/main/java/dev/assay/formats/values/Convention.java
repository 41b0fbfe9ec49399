package dev.assay.formats.values;

/** How the numbers or dates of one column are written throughout one batch. */
public enum Convention {
    /** For a cell that its file calls a number or date, and that is therefore in standard notation. */
    TYPED,
    /** Nothing settles it, so a cell with two meanings is rejected. */
    OPEN,
    /** The cells contradict each other: only standard notation with one meaning is read. */
    MIXED,
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DAY_FIRST,
    MONTH_FIRST;

    /** Whether it says what a cell of this form means. */
    public boolean reads(Clue clue) {
        return switch (clue) {
            case POINT -> this == DECIMAL_POINT || this == OPEN || this == MIXED;
            case POINT_WITH_THOUSANDS -> this == DECIMAL_POINT;
            case COMMA, COMMA_WITH_THOUSANDS -> this == DECIMAL_COMMA;
            case POINT_OR_THOUSANDS, COMMA_OR_THOUSANDS -> this == DECIMAL_POINT || this == DECIMAL_COMMA;
            case DAY_FIRST -> this == DAY_FIRST;
            case MONTH_FIRST -> this == MONTH_FIRST;
            case DAY_OR_MONTH_FIRST -> this == DAY_FIRST || this == MONTH_FIRST;
        };
    }
}
