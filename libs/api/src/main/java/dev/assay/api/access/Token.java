package dev.assay.api.access;

import dev.assay.core.Layer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param token the secret itself; only in the reply that made it */
public record Token(
        String id,
        String name,
        AccessRole role,
        List<Layer> layers,
        List<String> datasets,
        Instant createdAt,
        @Nullable Instant expiresAt,
        @Nullable Instant revokedAt,
        @Nullable String token) {}
