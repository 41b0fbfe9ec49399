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
 */
public record RefreshRequest(
        List<String> datasets,
        List<TableName> models,
        @Nullable Acceptance accept,
        boolean force,
        @Nullable Instant appliedAt) {
    public RefreshRequest(
            @Nullable List<String> datasets,
            @Nullable List<TableName> models,
            @Nullable Acceptance accept,
            boolean force,
            @Nullable Instant appliedAt) {
        this.datasets = datasets == null ? List.of() : datasets;
        this.models = models == null ? List.of() : models;
        this.accept = accept;
        this.force = force;
        this.appliedAt = appliedAt;
    }

    public RefreshRequest(List<String> datasets, List<TableName> models) {
        this(datasets, models, null, false, null);
    }

    public BuildOrder orderFor(TableName model) {
        return models.contains(model)
                ? new BuildOrder(model, accept, force, appliedAt, false)
                : BuildOrder.of(model, accept);
    }
}
