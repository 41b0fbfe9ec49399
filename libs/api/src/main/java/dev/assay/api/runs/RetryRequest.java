package dev.assay.api.runs;

import dev.assay.api.checks.Acceptance;
import org.jspecify.annotations.Nullable;

/** The input of the workflow {@code Retry}: a batch that was blocked, or whose run did not finish. */
public record RetryRequest(
        String dataset, long batchId, @Nullable Acceptance accept) {}
