package dev.assay.workflows.definitions;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.maintenance.MaintainRequest;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Run;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.workflows.api.Maintain;
import dev.assay.workflows.api.MaintenanceActivities;
import dev.assay.workflows.api.MaintenanceActivities.Expiry;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.SilverActivities;
import java.util.ArrayList;
import java.util.List;

public final class MaintainWorkflow implements Maintain {
    private final Services services = new Services();
    private final MaintenanceActivities.OfBronze bronze =
            Services.stub(MaintenanceActivities.OfBronze.class, Service.INGEST);
    private final MaintenanceActivities.OfSilver silver =
            Services.stub(MaintenanceActivities.OfSilver.class, Service.SILVER);

    @Override
    public Outcome run(MaintainRequest request) {
        Progress progress = new Progress(Run.Kind.MAINTAIN, request, null, null);
        return progress.finish(() -> {
            RegistryActivities.Inventory inventory = services.registry.inventory();
            List<Rebuilt> rebuilt = new ArrayList<>();
            TableFailures failures = new TableFailures();
            for (RegistryActivities.Kept dataset : inventory.datasets()) {
                if (dataset.byColumn() != null) {
                    List<Tidied> thinned =
                            bronze.thinBronze(dataset, silver.acceptedBatches(dataset.name()), request.dryRun());
                    failures.among(thinned);
                    progress.tidied(thinned);
                }
                long through = dataset.retention() == null ? 0 : bronze.lastExpiredBatch(dataset);
                MaintenanceActivities.Swept swept =
                        silver.tidySilver(new Expiry(dataset.name(), through, request.dryRun(), request.accept()));
                rebuilt.addAll(swept.rebuilt());
                // Bronze keeps what a silver table is still made of.
                boolean released = !failures.among(swept.tidied())
                        && swept.rebuilt().stream().noneMatch(Rebuilt::blocked);
                Tidied tidied =
                        bronze.tidyBronze(new Expiry(dataset.name(), released ? through : 0, request.dryRun(), null));
                failures.among(List.of(tidied));
                progress.tidied(List.of(tidied));
                progress.tidied(swept.tidied());
            }
            Run.Status status = new Downstream(services, progress)
                    .follow(new SilverActivities.Changes(List.of(), rebuilt), request.accept());
            if (!rebuilt.isEmpty()) {
                Downstream.clearEnvironments(services);
            }
            for (TableName model : inventory.models()) {
                Tidied tidied = services.modelsOf(model.layer()).tidyModel(model, request.dryRun());
                failures.among(List.of(tidied));
                progress.tidied(List.of(tidied));
            }
            failures.throwIfAny("The other tables were maintained.");
            return status;
        });
    }
}
