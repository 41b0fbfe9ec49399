package dev.assay.workflows.api;

import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ActivityInterface
public interface FreshnessActivities {
    /** These tables are due from now on. Gives a few of all that are due, those that have waited longest. */
    FreshnessMeter.Due findFreshnessDue(List<TableName> changed);

    /**
     * Tells of each breach and recovery once.
     *
     * @return when to come again; null if no contract promises a freshness
     */
    @Nullable
    Instant recordFreshness(FreshnessMeter.Measured measured);

    /** For a watch that release 0.1.0 began: the tables become due, and null ends it, so that a new one is started. */
    @Nullable
    Instant checkFreshness(List<TableName> changed);
}
