package dev.assay.api.runs;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The delivery that a run is about.
 *
 * @param source its name in assay.yaml, if a source found it
 */
public record Delivered(
        String id, List<String> datasets, @Nullable String source) {}
