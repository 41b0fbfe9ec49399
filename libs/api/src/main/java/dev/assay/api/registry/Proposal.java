package dev.assay.api.registry;

import dev.assay.api.checks.Acceptance;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A contract that is not in force, to be tried on the stored rows of one of its datasets.
 *
 * @param others the contracts that would come into force with it
 * @param since rows that arrived before this may leave the table
 */
public record Proposal(
        String source,
        String dataset,
        @Nullable List<String> others,
        @Nullable Acceptance accept,
        @Nullable Instant since) {}
