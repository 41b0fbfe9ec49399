package dev.assay.notifications;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The facts of an event that a program may act on. */
public record Details(
        @Nullable String version,
        @Nullable Integer major,
        @Nullable Long batchId,
        @Nullable String runId,
        @Nullable Instant retiresAt) {
    public static final Details NONE = new Details(null, null, null, null, null);
}
