package dev.assay.workflows.definitions;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.checks.Check;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.Layer;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.workflows.api.Erase;
import dev.assay.workflows.api.ErasureActivities;
import dev.assay.workflows.api.MaintenanceActivities;
import dev.assay.workflows.api.RegistryActivities.PlannedModel;
import dev.assay.workflows.api.SilverActivities.Changes;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public final class EraseWorkflow implements Erase {
    private final Services services = new Services();
    private final ErasureActivities keys = Services.stub(ErasureActivities.class, Service.INGEST);
    private final MaintenanceActivities.OfSilver silver =
            Services.stub(MaintenanceActivities.OfSilver.class, Service.SILVER);
    private final List<Tidied> reports = new ArrayList<>();

    @Override
    public Outcome run(EraseRequest request) {
        Progress progress = new Progress(Run.Kind.ERASE, request, null, null);
        return progress.finish(() -> {
            List<Tidied> bronze = keys.destroyKeys(request);
            reports.addAll(bronze);
            progress.tidied(bronze);
            progress.pastBronze();
            boolean checksItself = Workflow.getVersion("erasure-checks-itself", Workflow.DEFAULT_VERSION, 1) == 1;
            List<String> datasets = (checksItself
                            ? keys.datasetsToClear(request).stream()
                            : bronze.stream()
                                    .filter(table -> table.rows() > 0)
                                    .map(table -> table.table().name()))
                    .filter(dataset -> !hasFailed(TableName.bronze(dataset)))
                    .toList();
            List<Rebuilt> rebuilt = clearSilver(request, datasets, progress);
            boolean complete = checksItself
                    ? clearTheRest(request, datasets, rebuilt, progress)
                    : clearAsBegunByFirstRelease(request, datasets, rebuilt, progress);
            TableFailures failures = new TableFailures();
            failures.among(reports);
            failures.throwIfAny("Then finish the erasure with `assay retry " + progress.runId() + "`.");
            if (!complete) {
                return Run.Status.BLOCKED;
            }
            keys.finishErasure(request);
            return Run.Status.PUBLISHED;
        });
    }

    private List<Rebuilt> clearSilver(EraseRequest request, List<String> datasets, Progress progress) {
        List<MaintenanceActivities.Swept> swept = datasets.stream()
                .map(dataset -> silver.eraseFromSilver(new ReworkRequest(dataset, null, request.accept())))
                .toList();
        List<Rebuilt> rebuilt =
                swept.stream().flatMap(each -> each.rebuilt().stream()).toList();
        note(swept.stream().flatMap(each -> each.tidied().stream()), request, progress);
        progress.pastSilver(new Changes(List.of(), rebuilt));
        return rebuilt;
    }

    /** Says whether the person is nowhere to be found afterwards. */
    private boolean clearTheRest(
            EraseRequest request, List<String> datasets, List<Rebuilt> rebuilt, Progress progress) {
        List<Rebuilt> unmet = rebuilt.stream()
                .filter(table -> table.checks().stream().anyMatch(check -> check.status() != Check.Status.PASSED))
                .toList();
        List<String> told = unmet.isEmpty()
                ? List.of()
                : services.registry.reportSilver(new Changes(List.of(), unmet)).notified();
        List<ModelOutcome> models = clearModels(request, datasets, progress);
        Downstream.clearEnvironments(services);
        new Downstream(services, progress).tell(models, told);
        note(models.stream().flatMap(model -> Stream.ofNullable(model.tidied())), request, progress);
        if (!datasets.isEmpty()) {
            services.registry.forgetExamples(datasets);
            progress.forgetExamples(datasets);
        }
        note(
                Stream.concat(keys.searchBronze(request).stream(), silver.searchSilver(request).stream()),
                request,
                progress);
        return reports.stream().noneMatch(Tidied::blocks) && models.stream().allMatch(EraseWorkflow::hasCurrentCopies);
    }

    /** Until there is none left: one that was applied meanwhile may have read silver before it was cleared. */
    private List<ModelOutcome> clearModels(EraseRequest request, List<String> datasets, Progress progress) {
        List<ModelOutcome> done = new ArrayList<>();
        for (List<String> fresh = datasets; ; fresh = List.of()) {
            List<TableName> cleared = done.stream().map(ModelOutcome::table).toList();
            List<TableName> ofSilver = services.modelsOf(Layer.SILVER).modelsBuiltFrom(datasets, List.of());
            List<TableName> holding = Stream.concat(
                            ofSilver.stream(),
                            services.modelsOf(Layer.GOLD).modelsBuiltFrom(datasets, ofSilver).stream())
                    .filter(table -> !cleared.contains(table))
                    .toList();
            if (fresh.isEmpty() && holding.isEmpty()) {
                return done;
            }
            done.addAll(new Downstream(services, progress).release(ReleaseOrder.of(request, fresh, holding)));
            Set<TableName> reached = done.stream().map(ModelOutcome::table).collect(Collectors.toSet());
            List<PlannedModel> removed = holding.stream()
                    .filter(table -> !reached.contains(table))
                    .map(table -> new PlannedModel(table, List.of()))
                    .toList();
            done.addAll(new ModelBuilds(
                            removed, table -> services.modelsOf(table.layer()).eraseFromModel(table, request), false)
                    .run());
        }
    }

    /** For a run that 0.1.0 left unfinished. It is blocked unless every table is built again, and a retry does the rest. */
    private boolean clearAsBegunByFirstRelease(
            EraseRequest request, List<String> datasets, List<Rebuilt> rebuilt, Progress progress) {
        if (rebuilt.stream().anyMatch(Rebuilt::blocked)) {
            return false;
        }
        List<ModelOutcome> models = new ModelBuilds(
                        services,
                        services.registry.planEveryModel(datasets),
                        model -> BuildOrder.afresh(model, request.accept()))
                .run();
        note(models.stream().flatMap(model -> Stream.ofNullable(model.tidied())), request, progress);
        progress.built(models, List.of());
        return models.stream()
                .allMatch(model -> hasCurrentCopies(model)
                        && switch (model.status()) {
                            case BUILT, CURRENT -> true;
                            case WAITING -> model.version() == null;
                            default -> false;
                        });
    }

    private void note(Stream<Tidied> tables, EraseRequest request, Progress progress) {
        List<Tidied> judged = tables.map(table -> table.under(request.accept())).toList();
        reports.addAll(judged);
        progress.tidied(judged);
    }

    private boolean hasFailed(TableName table) {
        return reports.stream().anyMatch(report -> report.table().equals(table) && report.failure() != null);
    }

    /** A copy that is behind still has the rows that its table had. */
    private static boolean hasCurrentCopies(ModelOutcome model) {
        return model.copies().stream().allMatch(copy -> copy.state() == ServedCopy.State.CURRENT);
    }
}
