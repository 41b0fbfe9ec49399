package dev.assay.workflows.definitions;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.runs.Run;
import dev.assay.core.TableName;
import dev.assay.workflows.api.Refresh;
import dev.assay.workflows.api.SilverActivities.Changes;
import io.temporal.workflow.Promise;
import java.util.ArrayList;
import java.util.List;

public final class RefreshWorkflow implements Refresh {
    private final Services services = new Services();

    @Override
    public Outcome run(RefreshRequest request) {
        Progress progress = new Progress(Run.Kind.REFRESH, request, null, null);
        return progress.finish(() -> {
            Renaming.finishAll(progress);
            Run.Status status = refresh(request, progress);
            if (request.rollout() != null && request.rollout().hides()) {
                Downstream.clearEnvironments(services);
            }
            // The registry finds out by itself when a run has ended in any other way.
            if (request.rollout() != null) {
                services.registry.endRollout(request.rollout().id());
            }
            return status;
        });
    }

    private Run.Status refresh(RefreshRequest request, Progress progress) {
        SideBySide steps = new SideBySide();
        Promise.allOf(request.datasets().stream()
                        .map(dataset -> steps.start(() -> {
                            services.ingest.createBronze(dataset);
                            return dataset;
                        }))
                        .toList())
                .get();
        progress.pastBronze();

        List<TableName> together =
                request.rollout() == null ? List.of() : request.rollout().datasets();
        List<Rebuilt> rebuilt = new ArrayList<>(
                together.size() < 2
                        ? List.of()
                        : services.silver
                                .conformTogether(together, request.accept())
                                .rebuilt());
        List<Promise<Changes>> conforming = request.datasets().stream()
                .filter(dataset -> together.size() < 2
                        || together.stream().map(TableName::stem).noneMatch(dataset::equals))
                .map(dataset -> steps.start(
                        () -> services.silver.conformSilver(new ReworkRequest(dataset, null, request.accept()))))
                .toList();
        conforming.forEach(tables -> rebuilt.addAll(tables.get().rebuilt()));
        progress.pastSilver(new Changes(List.of(), rebuilt));
        Downstream downstream = new Downstream(services, progress);
        Changes changes = new Changes(List.of(), rebuilt);
        Run.Status status;
        if (Downstream.makesReleases()) {
            List<String> notified = rebuilt.isEmpty()
                    ? List.of()
                    : services.registry.announceSilver(changes).notified();
            status = downstream.conclude(downstream.release(ReleaseOrder.of(request)), notified);
        } else {
            List<String> notified = rebuilt.isEmpty()
                    ? List.of()
                    : services.registry.reportSilver(changes).notified();
            status = downstream.build(
                    services.registry.planModels(request.datasets(), request.models()), request::orderFor, notified);
        }
        return rebuilt.stream().anyMatch(Rebuilt::blocked) ? Run.Status.BLOCKED : status;
    }
}
