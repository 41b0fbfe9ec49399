package dev.assay.api.runs;

import org.jspecify.annotations.Nullable;

/**
 * The input of the workflow {@code Pull}.
 *
 * @param backfill null for whatever is new
 */
public record PullRequest(String source, @Nullable Range backfill) {}
