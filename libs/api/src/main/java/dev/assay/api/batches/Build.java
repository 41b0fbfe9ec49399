package dev.assay.api.batches;

import java.time.Instant;

/** A time that a model's SQL was run, whether it published or failed; or that a failed change was taken back. */
public record Build(long id, String runId, Instant at, ModelOutcome outcome) {}
