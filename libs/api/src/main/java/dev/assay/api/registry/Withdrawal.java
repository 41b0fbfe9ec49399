package dev.assay.api.registry;

import dev.assay.api.checks.Acceptance;
import org.jspecify.annotations.Nullable;

/**
 * The body of a request to take a version of a contract back.
 *
 * @param reason for the history, and for those who are told
 */
public record Withdrawal(@Nullable String reason, @Nullable Acceptance accept) {}
