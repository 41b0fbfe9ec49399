package dev.assay.ingest.bronze;

import dev.assay.api.batches.Batch;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.ingest.landing.BatchLedger;
import dev.assay.ingest.landing.LandingFolder;
import dev.assay.ingest.landing.Rereads;
import dev.assay.ingest.sources.SourceTasks;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.kit.temporal.TaskQueue;
import dev.assay.lakehouse.bronze.BronzeTables;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.engine.EngineSettings;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.workflows.api.IngestActivities;
import io.temporal.worker.Worker;
import jakarta.inject.Singleton;
import java.util.List;

@Singleton
public class BronzeActivities implements IngestActivities, TaskQueue {
    private final Lake lake;
    private final BronzeTables bronze;
    private final BatchLedger ledger;
    private final LandingFolder landing;
    private final RegistryClient registry;
    private final Rereads rereads;
    private final SourceTasks sources;

    BronzeActivities(
            Lake lake,
            Engine engine,
            EngineSettings settings,
            BatchLedger ledger,
            LandingFolder landing,
            RegistryClient registry,
            Rereads rereads,
            SourceTasks sources) {
        this.sources = sources;
        this.rereads = rereads;
        this.lake = lake;
        this.bronze = new BronzeTables(lake, engine, settings.scratch());
        this.ledger = ledger;
        this.landing = landing;
        this.registry = registry;
    }

    @Override
    public void register(Worker worker) {
        worker.registerActivitiesImplementations(this, sources);
    }

    @Override
    public void createBronze(String dataset) {
        bronze.create(registry.dataset(dataset).name(), ActivityGuard.cancellation());
    }

    @Override
    public Batch appendToBronze(PromoteRequest request) {
        Batch batch = ledger.get(request.dataset(), request.batchId());
        if (batch.bronze() != null) {
            return batch;
        }
        List<BronzeTables.Original> originals = batch.files().stream()
                .map(file -> new BronzeTables.Original(file.name(), landing.locate(file)))
                .toList();
        BronzeTables.Landed landed = new BronzeTables.Landed(
                batch.batchId(), batch.idempotencyKey(), batch.landedAt(), originals, batch.feed());
        try {
            ledger.recordBronze(bronze.append(
                    newestContract(batch.dataset(), batch.majors()), landed, ActivityGuard.cancellation()));
        } catch (AssayException e) {
            if (e.code() == ErrorCode.FILE_UNREADABLE) {
                throw new AssayException(e.code(), e.getMessage() + " The original is kept; no table has changed.", e);
            }
            throw e;
        }
        return ledger.get(request.dataset(), request.batchId());
    }

    @Override
    public PromoteRequest landAgainIfReadOtherwise(PromoteRequest request, List<Integer> majors) {
        Batch batch = ledger.get(request.dataset(), request.batchId());
        String readWith = newestContract(batch.dataset(), majors).read().fingerprint();
        return batch.bronze() == null || batch.bronze().readWith().equals(readWith)
                ? request
                : new PromoteRequest(batch.dataset(), rereads.landAgain(batch, majors, readWith));
    }

    @Override
    public void purgeBronze(String dataset) {
        TableName table = TableName.bronze(dataset);
        registry.requireRemoved(table);
        lake.purge(table);
        ledger.list(dataset, Long.MAX_VALUE, Integer.MAX_VALUE).forEach(landing::delete);
        ledger.forget(dataset);
        sources.forgetDataset(dataset);
    }

    /** A file is read once, with the settings of the newest major that it is for. */
    private Dataset newestContract(String dataset, List<Integer> wanted) {
        DatasetEntry entry = registry.dataset(dataset);
        List<DatasetEntry.Major> majors = entry.liveMajorsAmong(wanted);
        return registry.declared(entry, majors.get(majors.size() - 1));
    }
}
