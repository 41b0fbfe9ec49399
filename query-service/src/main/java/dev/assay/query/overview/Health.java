package dev.assay.query.overview;

import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Whether a table has the data that it should have.
 *
 * @param origin the table at which the trouble starts
 * @param runId the run that met the trouble, if the caller may open it
 */
public record Health(
        Condition state,
        @Nullable String why,
        @Nullable TableName origin,
        @Nullable String runId) {

    /** The worst first. */
    public enum Condition implements Labelled {
        FAILED,
        BLOCKED,
        STALE,
        HELD,
        BEHIND,
        UNKNOWN,
        EMPTY,
        HEALTHY
    }

    static Health of(Condition state) {
        return new Health(state, null, null, null);
    }
}
