package dev.assay.api.runs;

import dev.assay.api.checks.Acceptance;
import org.jspecify.annotations.Nullable;

/**
 * The input of the workflow {@code Revert}.
 *
 * @param major null for every live one
 */
public record RevertRequest(
        String dataset,
        @Nullable Integer major,
        long batchId,
        @Nullable Acceptance accept) {}
