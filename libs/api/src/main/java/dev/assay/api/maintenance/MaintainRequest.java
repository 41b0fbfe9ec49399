package dev.assay.api.maintenance;

import dev.assay.api.checks.Acceptance;
import org.jspecify.annotations.Nullable;

/** The input of the workflow {@code Maintain}. */
public record MaintainRequest(boolean dryRun, @Nullable Acceptance accept) {}
