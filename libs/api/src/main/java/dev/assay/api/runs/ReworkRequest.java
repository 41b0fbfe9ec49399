package dev.assay.api.runs;

import dev.assay.api.checks.Acceptance;
import org.jspecify.annotations.Nullable;

/**
 * The input of the workflows {@code Replay} and {@code Rebuild}.
 *
 * @param major null for every live one
 */
public record ReworkRequest(
        String dataset, @Nullable Integer major, @Nullable Acceptance accept) {}
