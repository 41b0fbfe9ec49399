package dev.assay.api.registry;

import java.time.Instant;

/**
 * Something that was done to the registry.
 *
 * @param subject a contract's id, {@code dataset@major}, a model's table or a consumer's name
 * @param action such as {@code published} or {@code retired_by_force}
 */
public record HistoryEntry(long id, Instant at, String subject, String action, String detail) {}
