package dev.assay.api.batches;

import dev.assay.api.checks.Acceptance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes some uploads the whole content of their datasets, as one delivery.
 *
 * @param accept the failed checks that its run lets through
 */
public record SeedRequest(List<Seed> seeds, @Nullable Acceptance accept) {
    public record Seed(String dataset, String upload) {}
}
