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
 * @param deleteWhen the user's SQL, unchecked
 * @param expectedBy a cron line and zone
 */
public record LoadSettings(
        Mode mode,
        @Nullable String sequenceBy,
        BigDecimal maxRejectedPercent,
        OnNewColumn onNewColumn,
        @Nullable String deleteWhen,
        BigDecimal maxRemovedPercent,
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

    public static LoadSettings defaults(List<String> key) {
        return new LoadSettings(
                key.isEmpty() ? Mode.APPEND : Mode.MERGE,
                null,
                BigDecimal.valueOf(5),
                OnNewColumn.NOTIFY,
                null,
                BigDecimal.valueOf(50),
                null);
    }

    /** The column that orders a key's versions across batches; null where only their arrival does. */
    public @Nullable String orderedBy() {
        return mode == Mode.MERGE ? sequenceBy : null;
    }
}
