package dev.assay.workflows.api;

import dev.assay.api.Problem;
import dev.assay.api.runs.PullRequest;
import dev.assay.api.sources.Source;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Of contract-service. */
@ActivityInterface
public interface SourceRegistryActivities {
    /** Fails if there is no such source, or if it cannot do the backfill. */
    Source sourceToPull(PullRequest request);

    /**
     * Tells the owner when an outage begins, and when it is over.
     *
     * @param datasets whose owners answer for a source that has no dataset of its own
     */
    void reportFetch(String source, String runId, @Nullable Problem trouble, @Nullable List<String> datasets);
}
