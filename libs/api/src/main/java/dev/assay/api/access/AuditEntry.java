package dev.assay.api.access;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that a person changed, or was refused.
 *
 * @param status of the reply; null if the service died before it gave one
 */
public record AuditEntry(
        long id,
        Instant at,
        String who,
        AccessRole role,
        String request,
        @Nullable Integer status,
        @Nullable String detail) {}
