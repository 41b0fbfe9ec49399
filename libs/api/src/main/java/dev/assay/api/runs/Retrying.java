package dev.assay.api.runs;

import dev.assay.api.checks.Acceptance;
import org.jspecify.annotations.Nullable;

/** The body of a run's retry. */
public record Retrying(@Nullable Acceptance accept) {}
