package dev.assay.engine;

/**
 * One way in which a batch differs from the recent ones.
 *
 * @param metric such as {@code size of amount}; it is stored in profiles
 * @param gross whether it looks like a change of unit or a column that was lost
 * @param usual such as {@code about 42}
 * @param description what came and what was usual
 */
public record Anomaly(String metric, boolean gross, String usual, String description) {}
