package dev.assay.workflows.stories;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.serving.ServedCopy;
import dev.assay.api.upkeep.Tidied;
import dev.assay.core.Service;
import dev.assay.workflows.api.Erase;
import dev.assay.workflows.api.ErasureActivities;
import dev.assay.workflows.api.UpkeepActivities;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.stream.Stream;

public final class EraseStory implements Erase {
    private final Services services = new Services();
    private final ErasureActivities keys = Services.stub(ErasureActivities.class, Service.INGEST);
    private final UpkeepActivities.OfSilver silver = Services.stub(UpkeepActivities.OfSilver.class, Service.SILVER);

    @Override
    public Outcome run(EraseRequest request) {
        Progress progress = new Progress(Run.Kind.ERASE, request, null, null);
        return progress.finish(() -> {
            List<Tidied> bronze = keys.destroyKeys(request);
            progress.advance(outcome -> outcome.tidying(bronze).inBronze(null));

            TableFailures failures = new TableFailures();
            failures.among(bronze);
            List<String> datasets = datasetsToClear(request, bronze);
            List<UpkeepActivities.Swept> swept = datasets.stream()
                    .map(dataset -> silver.eraseFromSilver(new ReworkRequest(dataset, null, request.accept())))
                    .toList();
            List<Rebuilt> rebuilt =
                    swept.stream().flatMap(each -> each.rebuilt().stream()).toList();
            progress.advance(outcome -> outcome.tidying(swept.stream()
                            .flatMap(each -> each.tidied().stream())
                            .toList())
                    .inSilver(List.of(), rebuilt));
            swept.forEach(each -> failures.among(each.tidied()));
            String advice = "Then finish the erasure with `assay retry " + progress.runId() + "`.";
            if (rebuilt.stream().anyMatch(Rebuilt::blocked)) {
                failures.throwIfAny(advice);
                return Run.Status.BLOCKED;
            }

            List<ModelOutcome> models = new ModelBuilds(
                            services,
                            services.registry.planEveryModel(datasets),
                            model -> BuildOrder.afresh(model, request.accept()))
                    .run();
            List<Tidied> ofModels = models.stream()
                    .flatMap(model -> Stream.ofNullable(model.tidied()))
                    .toList();
            progress.note(outcome -> outcome.tidying(ofModels).inGold(models, List.of()));
            failures.among(ofModels);
            failures.throwIfAny(advice);
            if (!models.stream().allMatch(EraseStory::isClean)) {
                return Run.Status.BLOCKED;
            }
            keys.finishErasure(request);
            return Run.Status.PUBLISHED;
        });
    }

    private List<String> datasetsToClear(EraseRequest request, List<Tidied> bronze) {
        List<String> putOff = Workflow.getVersion("datasets-put-off", Workflow.DEFAULT_VERSION, 1) == 1
                ? keys.datasetsPutOff(request)
                : List.of();
        return Stream.concat(
                        bronze.stream()
                                .filter(table -> table.rows() > 0)
                                .map(table -> table.table().name()),
                        putOff.stream())
                .distinct()
                .filter(dataset -> bronze.stream()
                        .noneMatch(table ->
                                table.failure() != null && table.table().name().equals(dataset)))
                .toList();
    }

    /** One that is held, or whose copy in PostgreSQL is behind, still has the person. */
    private static boolean isClean(ModelOutcome model) {
        boolean rebuiltOrEmpty = switch (model.status()) {
            case BUILT, CURRENT -> true;
            case WAITING -> model.version() == null;
            default -> false;
        };
        return rebuiltOrEmpty && model.copies().stream().allMatch(copy -> copy.state() == ServedCopy.State.CURRENT);
    }
}
