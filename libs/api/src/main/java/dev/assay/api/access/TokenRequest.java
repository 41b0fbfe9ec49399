package dev.assay.api.access;

import dev.assay.core.Layer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param expiresIn a length of time, such as {@code P90D}; null for never */
public record TokenRequest(
        AccessRole role,
        @Nullable String name,
        @Nullable List<Layer> layers,
        @Nullable List<String> datasets,
        @Nullable String expiresIn) {}
