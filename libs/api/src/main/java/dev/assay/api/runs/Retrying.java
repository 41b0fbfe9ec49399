package dev.assay.api.runs;

import org.jspecify.annotations.Nullable;

/** The body of a run's retry. */
public record Retrying(@Nullable Acceptance accept) {}
