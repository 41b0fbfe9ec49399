package dev.assay.ingest.app;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.batches.Batch;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.ingest.app.bronze.Appending;
import dev.assay.ingest.app.bronze.BronzeMaintenance;
import dev.assay.ingest.app.landing.BatchLedger;
import dev.assay.ingest.app.landing.OpenBatches;
import dev.assay.ingest.app.landing.Originals;
import dev.assay.ingest.app.landing.RenamedLedgers;
import dev.assay.ingest.app.landing.Rereads;
import dev.assay.ingest.app.privacy.Erasures;
import dev.assay.ingest.app.sources.SourceTasks;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.kit.temporal.TaskQueue;
import dev.assay.tables.Lake;
import dev.assay.workflows.api.DeliveryActivities;
import dev.assay.workflows.api.IngestActivities;
import io.temporal.worker.Worker;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

@Singleton
public class BronzeActivities implements IngestActivities, DeliveryActivities, TaskQueue {
    private final Lake lake;
    private final Appending appending;
    private final BatchLedger ledger;
    private final Originals originals;
    private final RegistryClient registry;
    private final Rereads rereads;
    private final SourceTasks sources;
    private final Erasures erasures;
    private final BronzeMaintenance maintenance;
    private final RenamedLedgers renamed;
    private final OpenBatches open;

    BronzeActivities(
            Lake lake,
            Appending appending,
            BatchLedger ledger,
            Originals originals,
            RegistryClient registry,
            Rereads rereads,
            SourceTasks sources,
            Erasures erasures,
            BronzeMaintenance maintenance,
            RenamedLedgers renamed,
            OpenBatches open) {
        this.open = open;
        this.renamed = renamed;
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
        worker.registerActivitiesImplementations(
                this, sources, erasures, maintenance, new BronzeRenames(lake, registry, renamed));
    }

    @Override
    public void createBronze(String dataset) {
        appending.prepare(dataset, ActivityGuard.cancellation());
    }

    @Override
    public Batch appendToBronze(PromoteRequest request) {
        Batch batch = ledger.get(renamed.follow(request).dataset(), request.batchId());
        return (batch.bronze() != null ? batch : appending.append(batch, ActivityGuard.cancellation())).abridged();
    }

    @Override
    public List<PromoteRequest> appendDelivery(String delivery) {
        Map<String, Batch> newest = new TreeMap<>();
        ledger.ofDelivery(required(delivery, "delivery")).forEach(batch -> newest.put(batch.dataset(), batch));
        newest.values().stream().filter(batch -> batch.bronze() == null).forEach(this::appendMember);
        return newest.values().stream()
                .map(batch -> new PromoteRequest(batch.dataset(), batch.batchId()))
                .toList();
    }

    private void appendMember(Batch batch) {
        try {
            appending.append(batch, ActivityGuard.cancellation());
        } catch (AssayException e) {
            if (e.code() != ErrorCode.FILE_UNREADABLE) {
                throw e;
            }
            throw new AssayException(
                    e.code(),
                    "%1$s, batch %2$s: %3$s The rest of its delivery waits: deliver all again with this mended, or run `assay load %1$s FILE --replaces %2$s`."
                            .formatted(batch.dataset(), batch.batchId(), e.getMessage()),
                    e);
        }
    }

    @Override
    public PromoteRequest landAgainIfReadOtherwise(PromoteRequest request, List<Integer> majors) {
        Batch batch = ledger.get(request.dataset(), request.batchId());
        String readWith = registry.newestContract(registry.dataset(batch.dataset()), majors)
                .readFingerprint();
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
        open.landAll(dataset);
        lake.purge(table);
        ledger.all(dataset).forEach(originals::destroy);
        ledger.forget(dataset);
        sources.forgetDataset(dataset);
    }
}
