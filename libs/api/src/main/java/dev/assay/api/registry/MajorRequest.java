package dev.assay.api.registry;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The bodies of the actions on one major of a dataset. */
public sealed interface MajorRequest {
    record Acknowledge(String consumer) implements MajorRequest {}

    /** @param by a length of time; with neither it nor {@code until}, one more notice period */
    record Extend(@Nullable String by, @Nullable Instant until) implements MajorRequest {}

    record Retire(boolean force, @Nullable String reason) implements MajorRequest {}
}
