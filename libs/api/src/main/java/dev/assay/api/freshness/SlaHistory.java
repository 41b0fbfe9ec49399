package dev.assay.api.freshness;

import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table kept its promises over some days.
 *
 * @param shareInSla from 0 to 1, of the time that it was watched; null if there is none
 * @param items its periods, newest first
 * @param next pass it as {@code after} for older ones
 */
public record SlaHistory(
        TableName table,
        int days,
        @Nullable Double shareInSla,
        List<Period> items,
        @Nullable String next) {

    /**
     * @param to null while it lasts
     * @param cause the first that was seen; null in SLA
     */
    public record Period(
            long id,
            boolean inSla,
            Instant from,
            @Nullable Instant to,
            Freshness.@Nullable Cause cause,
            @Nullable String detail) {}
}
