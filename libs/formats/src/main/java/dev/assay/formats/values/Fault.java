package dev.assay.formats.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Literals;
import java.util.List;

/** Why a cell is not of its column's type. {@link Reasons} words each. */
public enum Fault implements Outcome {
    /** No more can be said. Of a date or time, that is only so where the text has no digit. */
    NOT_OF_TYPE,
    /** Another {@link Convention} would read it. */
    IN_DOUBT,
    TOO_FINE,
    OUT_OF_RANGE,
    AMID_TEXT,
    SHORTENED,
    OTHER_NOTATION,
    A_COUNT,
    NO_SUCH_DAY,
    NO_SUCH_TIME,
    WRONG_WEEKDAY,
    SHORT_YEAR,
    WHICH_CENTURY,
    SKIPPED_HOUR,
    REPEATED_HOUR,
    UNKNOWN_ZONE,
    HAS_ZONE,
    HAS_TIME,
    HAS_DATE,
    LACKS_DATE;

    private static final List<Fault> ALL = List.of(values());

    /** Those that a cell of the column may have, and so a first part of them all: a rule's number adds the {@link #offset}. */
    public static List<Fault> of(Column column) {
        Fault last = Literals.isTemporal(column.type())
                ? LACKS_DATE
                : Literals.isNumeric(column.type()) ? SHORTENED : NOT_OF_TYPE;
        return ALL.subList(0, last.offset() + 1);
    }

    public static Fault at(int offset) {
        return ALL.get(offset);
    }

    /** Never stored. */
    public int offset() {
        return ALL.indexOf(this);
    }
}
