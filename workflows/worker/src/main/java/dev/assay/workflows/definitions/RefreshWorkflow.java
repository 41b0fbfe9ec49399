package dev.assay.workflows.definitions;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.runs.Run;
import dev.assay.workflows.api.Refresh;
import dev.assay.workflows.api.SilverActivities.Changes;
import io.temporal.workflow.Promise;
import java.util.List;

public final class RefreshWorkflow implements Refresh {
    private final Services services = new Services();

    @Override
    public Outcome run(RefreshRequest request) {
        Progress progress = new Progress(Run.Kind.REFRESH, request, null, null);
        return progress.finish(() -> {
            SideBySide steps = new SideBySide();
            Promise.allOf(request.datasets().stream()
                            .map(dataset -> steps.start(() -> {
                                services.ingest.createBronze(dataset);
                                return dataset;
                            }))
                            .toList())
                    .get();
            progress.pastBronze();

            List<Promise<Changes>> conforming = request.datasets().stream()
                    .map(dataset -> steps.start(
                            () -> services.silver.conformSilver(new ReworkRequest(dataset, null, request.accept()))))
                    .toList();
            List<Rebuilt> rebuilt = conforming.stream()
                    .flatMap(tables -> tables.get().rebuilt().stream())
                    .toList();
            progress.pastSilver(new Changes(List.of(), rebuilt));
            List<String> notified = rebuilt.isEmpty()
                    ? List.of()
                    : services.registry
                            .reportSilver(new Changes(List.of(), rebuilt))
                            .notified();

            Run.Status status = new Downstream(services, progress)
                    .build(
                            services.registry.planModels(request.datasets(), request.models()),
                            request::orderFor,
                            notified);
            return rebuilt.stream().anyMatch(Rebuilt::blocked) ? Run.Status.BLOCKED : status;
        });
    }
}
