package dev.assay.contracts.model;

import dev.assay.core.Labelled;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * How a dataset's batches become its silver table.
 *
 * @param sequenceBy the column that orders a key's versions; null for the order of arrival
 */
public record LoadSettings(
        Mode mode, @Nullable String sequenceBy, BigDecimal maxRejectedPercent, OnNewColumn onNewColumn) {
    public enum Mode implements Labelled {
        MERGE,
        SNAPSHOT,
        APPEND
    }

    public enum OnNewColumn implements Labelled {
        NOTIFY,
        BLOCK
    }
}
