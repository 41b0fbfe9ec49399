package dev.assay.api.runs;

import dev.assay.api.checks.Acceptance;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input of the workflow {@code Refresh}: what to bring up to date, with all that is downstream of it.
 *
 * @param force builds the named models even if their SQL and inputs have not changed
 * @param appliedAt set by an apply, which ends the hold of an earlier rollback on the named models
 * @param rollout set by an apply that changes a definition
 */
public record RefreshRequest(
        List<String> datasets,
        List<TableName> models,
        @Nullable Acceptance accept,
        boolean force,
        @Nullable Instant appliedAt,
        @Nullable Rollout rollout) {
    public RefreshRequest(
            @Nullable List<String> datasets,
            @Nullable List<TableName> models,
            @Nullable Acceptance accept,
            boolean force,
            @Nullable Instant appliedAt,
            @Nullable Rollout rollout) {
        this.datasets = datasets == null ? List.of() : datasets;
        this.models = models == null ? List.of() : models;
        this.accept = accept;
        this.force = force;
        this.appliedAt = appliedAt;
        this.rollout = rollout;
    }

    public RefreshRequest(List<String> datasets, List<TableName> models) {
        this(datasets, models, null, false, null);
    }

    public RefreshRequest(
            List<String> datasets,
            List<TableName> models,
            @Nullable Acceptance accept,
            boolean force,
            @Nullable Instant appliedAt) {
        this(datasets, models, accept, force, appliedAt, null);
    }

    public RefreshRequest as(Rollout change) {
        return new RefreshRequest(datasets, models, accept, force, appliedAt, change);
    }

    public BuildOrder orderFor(TableName model) {
        return models.contains(model)
                ? new BuildOrder(model, accept, force, appliedAt, false)
                : BuildOrder.of(model, accept);
    }
}
