package dev.assay.api.runs;

import dev.assay.api.checks.Acceptance;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks a service to build its part of a selection, and to publish that in one step.
 *
 * @param force builds the models that the selection names even if nothing has changed
 * @param appliedAt when they were applied, which ends the hold of an earlier rollback
 * @param rollback comes first, in the same release
 * @param erasure has each model built as its only version, or else the person taken out of the one that stands
 * @param rollout the id of the one that this run carries out
 * @param stopped silver's models that this run has not built
 */
public record ReleaseOrder(
        Selection selection,
        @Nullable Acceptance accept,
        boolean force,
        @Nullable Instant appliedAt,
        @Nullable RollbackRequest rollback,
        @Nullable EraseRequest erasure,
        @Nullable String rollout,
        List<TableName> stopped) {
    public static ReleaseOrder of(Selection selection, @Nullable Acceptance accept) {
        return new ReleaseOrder(selection, accept, false, null, null, null, null, List.of());
    }

    public static ReleaseOrder of(RefreshRequest request) {
        return new ReleaseOrder(
                Selection.of(request.datasets(), request.models()),
                request.accept(),
                request.force(),
                request.appliedAt(),
                null,
                null,
                request.rollout() == null ? null : request.rollout().id(),
                List.of());
    }

    public static ReleaseOrder of(RollbackRequest request) {
        return new ReleaseOrder(
                Selection.of(List.of(), List.of(request.table())),
                request.accept(),
                false,
                null,
                request,
                null,
                null,
                List.of());
    }

    public static ReleaseOrder of(EraseRequest request, List<String> datasets, List<TableName> models) {
        return new ReleaseOrder(
                new Selection(datasets, models, Selection.Reach.ERASURE),
                request.accept(),
                false,
                null,
                null,
                request,
                null,
                List.of());
    }

    public ReleaseOrder after(List<TableName> notBuilt) {
        return new ReleaseOrder(selection, accept, force, appliedAt, rollback, erasure, rollout, notBuilt);
    }

    public BuildOrder orderFor(BuildPlan.Step step) {
        if (step.reason() == BuildPlan.Reason.SHARES_AN_INPUT || step.reason() == BuildPlan.Reason.UNTOUCHED) {
            return BuildOrder.of(step.table(), null);
        }
        if (erasure != null) {
            return BuildOrder.afresh(step.table(), accept);
        }
        return step.reason() == BuildPlan.Reason.NAMED
                ? new BuildOrder(step.table(), accept, force, appliedAt, false)
                : BuildOrder.of(step.table(), accept);
    }
}
