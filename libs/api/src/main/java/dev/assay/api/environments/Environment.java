package dev.assay.api.environments;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.registry.Plan;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A project's changes, built beside production from its data.
 *
 * @param changes the contracts, models, sources and consumers that it adds or changes
 * @param tables those that it has of its own
 * @param stopped those of them that are blocked, or were not built
 * @param moved the definitions that production has changed since, so that it cannot be promoted as it is
 */
public record Environment(
        String name,
        String owner,
        Instant appliedAt,
        Instant expiresAt,
        List<String> changes,
        List<TableName> tables,
        List<TableName> stopped,
        List<String> moved) {
    /** The reply to applying a project in one. */
    public record Applied(Environment environment, Plan plan, List<ModelOutcome> builds) {}

    /** The body of a promotion. */
    public record Promotion(@Nullable Acceptance accept) {}
}
