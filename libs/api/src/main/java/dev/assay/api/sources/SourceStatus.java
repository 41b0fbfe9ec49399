package dev.assay.api.sources;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.api.Problem;
import dev.assay.api.runs.Run;
import dev.assay.core.Labelled;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A source, with what its schedule is about to do and how its last run went.
 *
 * @param lastRunStatus null if that run is not on record, or the workflows service is out of reach
 * @param problem why it could not be read since {@code failingSince}
 * @param slot of a source of changes, as it was when it was last looked at
 */
public record SourceStatus(
        @JsonUnwrapped Source source,
        State state,
        @Nullable Instant nextRunAt,
        @Nullable String lastRunId,
        @Nullable Instant lastRunAt,
        Run.@Nullable Status lastRunStatus,
        @Nullable Instant failingSince,
        @Nullable Problem problem,
        @Nullable SlotStatus slot) {

    /** The first that is true: failed, blocked, or the state of its schedule. */
    public String condition() {
        if (problem != null || lastRunStatus == Run.Status.FAILED) {
            return Run.Status.FAILED.label();
        }
        return lastRunStatus == Run.Status.BLOCKED ? lastRunStatus.label() : state.label();
    }

    public enum State implements Labelled {
        SCHEDULED,
        PAUSED,
        /** It has no schedule. */
        BY_HAND,
        /** It has a schedule, and Temporal does not. */
        NOT_SCHEDULED
    }
}
