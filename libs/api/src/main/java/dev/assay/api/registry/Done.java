package dev.assay.api.registry;

import org.jspecify.annotations.Nullable;

/**
 * The reply to a change of the registry.
 *
 * @param runId the run that carries the change into the tables, if it needs one
 */
public record Done(String message, @Nullable String runId) {}
