package dev.assay.workflows.api;

import dev.assay.core.TableName;
import io.temporal.activity.ActivityInterface;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ActivityInterface
public interface FreshnessActivities {
    /**
     * Measures these tables and all whose time has come, and tells of each breach and recovery once.
     *
     * @return when to come again; null if no contract promises a freshness
     */
    @Nullable
    Instant checkFreshness(List<TableName> changed);
}
