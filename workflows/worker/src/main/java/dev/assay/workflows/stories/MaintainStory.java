package dev.assay.workflows.stories;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Run;
import dev.assay.api.upkeep.MaintainRequest;
import dev.assay.api.upkeep.Tidied;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.workflows.api.Maintain;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.SilverActivities;
import dev.assay.workflows.api.UpkeepActivities;
import dev.assay.workflows.api.UpkeepActivities.Expiry;
import java.util.ArrayList;
import java.util.List;

public final class MaintainStory implements Maintain {
    private final Services services = new Services();
    private final UpkeepActivities.OfBronze bronze = Services.stub(UpkeepActivities.OfBronze.class, Service.INGEST);
    private final UpkeepActivities.OfSilver silver = Services.stub(UpkeepActivities.OfSilver.class, Service.SILVER);

    @Override
    public Outcome run(MaintainRequest request) {
        Progress progress = new Progress(Run.Kind.MAINTAIN, request, null, null);
        return progress.finish(() -> {
            RegistryActivities.Estate estate = services.registry.estate();
            List<Rebuilt> rebuilt = new ArrayList<>();
            TableFailures failures = new TableFailures();
            for (RegistryActivities.Kept dataset : estate.datasets()) {
                if (dataset.byColumn() != null) {
                    List<Tidied> thinned =
                            bronze.thinBronze(dataset, silver.acceptedBatches(dataset.name()), request.dryRun());
                    failures.among(thinned);
                    progress.note(outcome -> outcome.tidying(thinned));
                }
                long through = dataset.retention() == null ? 0 : bronze.lastExpiredBatch(dataset);
                UpkeepActivities.Swept swept =
                        silver.tidySilver(new Expiry(dataset.name(), through, request.dryRun(), request.accept()));
                rebuilt.addAll(swept.rebuilt());
                // Bronze keeps what a silver table is still made of.
                boolean released = !failures.among(swept.tidied())
                        && swept.rebuilt().stream().noneMatch(Rebuilt::blocked);
                Tidied tidied =
                        bronze.tidyBronze(new Expiry(dataset.name(), released ? through : 0, request.dryRun(), null));
                failures.among(List.of(tidied));
                progress.note(outcome -> outcome.tidying(List.of(tidied)).tidying(swept.tidied()));
            }
            Run.Status status = new Downstream(services, progress)
                    .follow(new SilverActivities.Changes(List.of(), rebuilt), request.accept());
            for (TableName model : estate.models()) {
                Tidied tidied = services.modelsOf(model.layer()).tidyModel(model, request.dryRun());
                failures.among(List.of(tidied));
                progress.note(outcome -> outcome.tidying(List.of(tidied)));
            }
            failures.throwIfAny("The other tables were maintained.");
            return status;
        });
    }
}
