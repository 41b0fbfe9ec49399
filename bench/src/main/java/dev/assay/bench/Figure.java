package dev.assay.bench;

/** One row of the report, from one round or as the medians of several. */
sealed interface Figure {
    String name();

    /** Seconds, against those of a reference in the same round. */
    record Ratio(String name, double measured, double reference) implements Figure {}

    /** What is compared with nothing. */
    record Amount(String name, double value, String unit) implements Figure {}
}
