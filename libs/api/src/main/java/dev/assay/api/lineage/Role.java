package dev.assay.api.lineage;

import dev.assay.core.Labelled;

/** What one column does to another. */
public enum Role implements Labelled {
    COPIED,
    TRANSFORMED,
    AGGREGATED,
    /** The SQL could not be followed, so the column may do any of the others, or nothing. */
    UNKNOWN,
    /** It chooses among values, as in CASE WHEN. */
    CONDITION,
    FILTER,
    JOIN,
    GROUP,
    /** It partitions, orders or frames a window. */
    WINDOW,
    SORT;

    /** Whether the value is, or may be, made from the column: a mark such as pii follows these. */
    public boolean carriesValue() {
        return compareTo(UNKNOWN) <= 0;
    }

    /** What a column does to a third, if it does this to a second, and that does {@code next} to the third. */
    public Role then(Role next) {
        return carriesValue() && next.compareTo(this) > 0 ? next : this;
    }
}
