package dev.assay.api.freshness;

import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is promised of a table's freshness.
 *
 * @param promises empty for a model that only takes on those of its inputs
 * @param promisedAt when the first of its contract's versions in this major was published
 * @param inputs the tables that a model reads; null for a table that is loaded
 * @param shareInSla from 0 to 1, of the time that it was watched in the last 30 days; null if there is none
 */
public record Sla(
        TableName table,
        @Nullable TableName alias,
        List<Promise> promises,
        Instant promisedAt,
        @Nullable List<TableName> inputs,
        @Nullable Double shareInSla) {

    /**
     * Has either {@code maxAge} or {@code expectedBy}.
     *
     * @param maxAge in ISO 8601
     * @param column whose newest value gives the age; null for the last delivery
     * @param expectedBy a cron line and a zone
     */
    public record Promise(
            @Nullable String maxAge,
            @Nullable String column,
            @Nullable String expectedBy) {
        public String inWords() {
            if (expectedBy != null) {
                return "a batch by " + expectedBy;
            }
            return (column == null ? "" : column + " ") + "at most " + maxAge + " old";
        }
    }

    public Sla withShare(@Nullable Double share) {
        return new Sla(table, alias, promises, promisedAt, inputs, share);
    }
}
