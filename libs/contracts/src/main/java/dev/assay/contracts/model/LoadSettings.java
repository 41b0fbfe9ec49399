package dev.assay.contracts.model;

import dev.assay.core.Labelled;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a dataset's batches become its silver table.
 *
 * @param mode append if there is no key
 * @param sequenceBy the column that orders a key's versions; null for the order of arrival
 * @param maxRejectedPercent null for the default, which depends on how a batch came
 * @param deleteWhen the user's SQL, unchecked
 * @param maxRemovedPercent null for the default, which allows for small tables
 * @param expectedBy a cron line and zone
 */
public record LoadSettings(
        Mode mode,
        @Nullable String sequenceBy,
        @Nullable BigDecimal maxRejectedPercent,
        OnNewColumn onNewColumn,
        OnMissingColumn onMissingColumn,
        OnAnomaly onAnomaly,
        @Nullable String deleteWhen,
        @Nullable BigDecimal maxRemovedPercent,
        @Nullable String expectedBy) {
    public enum Mode implements Labelled {
        MERGE,
        SNAPSHOT,
        APPEND
    }

    public enum OnNewColumn implements Labelled {
        NOTIFY,
        BLOCK
    }

    public enum OnMissingColumn implements Labelled {
        BLOCK,
        NULL
    }

    public enum OnAnomaly implements Labelled {
        /** A gross change blocks, and a lesser one is told. */
        AUTO,
        BLOCK,
        NOTIFY,
        OFF
    }

    public static LoadSettings defaults(List<String> key) {
        return defaults(key.isEmpty() ? Mode.APPEND : Mode.MERGE);
    }

    public static LoadSettings defaults(Mode mode) {
        return new LoadSettings(
                mode, null, null, OnNewColumn.NOTIFY, OnMissingColumn.BLOCK, OnAnomaly.AUTO, null, null, null);
    }

    /** For a file, and for a new major. */
    public BigDecimal rejectBudget() {
        return maxRejectedPercent == null ? BigDecimal.valueOf(5) : maxRejectedPercent;
    }

    /** The column that orders a key's versions across batches; null where only their arrival does. */
    public @Nullable String orderedBy() {
        return mode == Mode.MERGE ? sequenceBy : null;
    }

    /** The same, and one rejected row blocks its batch. */
    public LoadSettings losingNoRow() {
        return new LoadSettings(
                mode,
                sequenceBy,
                BigDecimal.ZERO,
                onNewColumn,
                onMissingColumn,
                onAnomaly,
                deleteWhen,
                maxRemovedPercent,
                expectedBy);
    }
}
