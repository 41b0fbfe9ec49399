package dev.assay.ingest.app;

import dev.assay.api.batches.Batch;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.core.TableName;
import dev.assay.ingest.app.bronze.Appending;
import dev.assay.ingest.app.bronze.BronzeMaintenance;
import dev.assay.ingest.app.landing.BatchLedger;
import dev.assay.ingest.app.landing.Originals;
import dev.assay.ingest.app.landing.Rereads;
import dev.assay.ingest.app.privacy.Erasures;
import dev.assay.ingest.app.sources.SourceTasks;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.kit.temporal.TaskQueue;
import dev.assay.tables.Lake;
import dev.assay.workflows.api.IngestActivities;
import io.temporal.worker.Worker;
import jakarta.inject.Singleton;
import java.util.List;

@Singleton
public class BronzeActivities implements IngestActivities, TaskQueue {
    private final Lake lake;
    private final Appending appending;
    private final BatchLedger ledger;
    private final Originals originals;
    private final RegistryClient registry;
    private final Rereads rereads;
    private final SourceTasks sources;
    private final Erasures erasures;
    private final BronzeMaintenance maintenance;

    BronzeActivities(
            Lake lake,
            Appending appending,
            BatchLedger ledger,
            Originals originals,
            RegistryClient registry,
            Rereads rereads,
            SourceTasks sources,
            Erasures erasures,
            BronzeMaintenance maintenance) {
        this.lake = lake;
        this.appending = appending;
        this.ledger = ledger;
        this.originals = originals;
        this.registry = registry;
        this.rereads = rereads;
        this.sources = sources;
        this.erasures = erasures;
        this.maintenance = maintenance;
    }

    @Override
    public void register(Worker worker) {
        worker.registerActivitiesImplementations(this, sources, erasures, maintenance);
    }

    @Override
    public void createBronze(String dataset) {
        appending.prepare(dataset, ActivityGuard.cancellation());
    }

    @Override
    public Batch appendToBronze(PromoteRequest request) {
        Batch batch = ledger.get(request.dataset(), request.batchId());
        return (batch.bronze() != null ? batch : appending.append(batch, ActivityGuard.cancellation())).abridged();
    }

    @Override
    public PromoteRequest landAgainIfReadOtherwise(PromoteRequest request, List<Integer> majors) {
        Batch batch = ledger.get(request.dataset(), request.batchId());
        String readWith = appending
                .newestContract(registry.dataset(batch.dataset()), majors)
                .read()
                .fingerprint();
        return batch.bronze() == null
                        || batch.amends()
                        || batch.bronze().readWith().equals(readWith)
                ? request
                : new PromoteRequest(batch.dataset(), rereads.landAgain(batch, majors, readWith));
    }

    @Override
    public void purgeBronze(String dataset) {
        TableName table = TableName.bronze(dataset);
        registry.requireRemoved(table);
        lake.purge(table);
        ledger.list(dataset, Long.MAX_VALUE, Integer.MAX_VALUE).forEach(originals::destroy);
        ledger.forget(dataset);
        sources.forgetDataset(dataset);
    }
}
