package dev.assay.ingest.app.bronze;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.ingest.app.landing.BatchLedger;
import dev.assay.ingest.app.landing.Originals;
import dev.assay.ingest.bronze.BronzeTables;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.sealing.Sealing;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Takes landed batches to bronze, sealed as their contracts ask. */
@Singleton
public class Appending {

    private final Lake lake;
    private final Engine engine;
    private final Path scratch;
    private final KeyStore keys;
    private final BatchLedger ledger;
    private final Originals originals;
    private final RegistryClient registry;
    private final Sealings sealings;

    Appending(
            Lake lake,
            Engine engine,
            EngineSettings settings,
            KeyStore keys,
            BatchLedger ledger,
            Originals originals,
            RegistryClient registry,
            Sealings sealings) {
        this.sealings = sealings;
        this.lake = lake;
        this.engine = engine;
        this.scratch = settings.scratch();
        this.keys = keys;
        this.ledger = ledger;
        this.originals = originals;
        this.registry = registry;
    }

    /** Each activity has its own, so that it waits for a table at the service's locks, where it lends its slot. */
    BronzeTables bronze() {
        return new BronzeTables(lake, engine, scratch, keys);
    }

    /** Makes the dataset's table, and seals whatever is stored that its contracts now call personal. */
    public void prepare(String dataset, Cancellation cancellation) {
        Sealing sealing = sealings.of(registry.dataset(dataset));
        if (sealing.personal()) {
            settleLedger(dataset);
        }
        bronze().prepare(sealing, cancellation);
        if (sealing.personal()) {
            ledger.all(dataset).flatMap(batch -> batch.files().stream()).forEach(originals::seal);
            batchesWithSomeoneErased(lake.get(TableName.bronze(dataset)).files(), cancellation)
                    .forEach(id -> originals.destroy(ledger.get(dataset, id)));
        }
    }

    public Batch append(Batch batch, Cancellation cancellation) {
        DatasetEntry entry = registry.dataset(batch.dataset());
        Sealing sealing = sealings.of(entry);
        TableName table = TableName.bronze(batch.dataset());
        if (sealing.personal()) {
            // It may have landed just before the contract said so.
            batch.files().forEach(originals::seal);
        }
        BronzeBatch appended =
                bronze().find(table, batch.batchId()).orElseGet(() -> read(batch, entry, sealing, cancellation));
        if (sealing.personal()
                && batchesWithSomeoneErased(lake.get(table).filesOf(List.of(batch.batchId())), cancellation)
                        .contains(batch.batchId())) {
            originals.destroy(batch);
        }
        ledger.recordBronze(appended);
        return ledger.get(batch.dataset(), batch.batchId());
    }

    /** Takes the landed batches to bronze, and gives those that cannot be read. */
    public List<Batch> appendLanded(String dataset, Cancellation cancellation) {
        return appendLanded(dataset, Long.MAX_VALUE, cancellation);
    }

    private List<Batch> appendLanded(String dataset, long below, Cancellation cancellation) {
        List<Batch> unreadable = new ArrayList<>();
        for (Batch batch : ledger.notInBronze(dataset)) {
            if (batch.batchId() >= below) {
                break;
            }
            try {
                append(batch, cancellation);
            } catch (AssayException e) {
                if (e.code().fault() != Fault.CALL || e.code() == ErrorCode.SETTING_INVALID) {
                    throw e;
                }
                unreadable.add(batch);
            }
        }
        return unreadable;
    }

    /** Before snapshots are forgotten: until the ledger has a batch, only its snapshot says that it is in bronze. */
    public void settleLedger(String dataset) {
        ledger.notInBronze(dataset).stream()
                .filter(batch -> bronze().find(TableName.bronze(dataset), batch.batchId())
                        .isPresent())
                .forEach(batch -> append(batch, new Cancellation()));
    }

    private BronzeBatch read(Batch batch, DatasetEntry entry, Sealing sealing, Cancellation cancellation) {
        Dataset dataset = registry.newestContract(entry, batch.majors());
        if (BronzeTables.restsOnEarlierBatches(dataset, batch.feed())) {
            appendLanded(batch.dataset(), batch.batchId(), cancellation);
        }
        Path opened = scratch.resolve("opened-" + UUID.randomUUID());
        try {
            List<BronzeTables.Original> files = batch.files().stream()
                    .map(file -> new BronzeTables.Original(file.name(), originals.readable(file, opened)))
                    .toList();
            return bronze().append(
                            dataset,
                            sealing,
                            new BronzeTables.Landed(
                                    batch.batchId(),
                                    batch.idempotencyKey(),
                                    batch.landedAt(),
                                    files,
                                    batch.feed(),
                                    batch.substitution()),
                            cancellation);
        } catch (AssayException e) {
            if (e.code() == ErrorCode.FILE_UNREADABLE) {
                throw new AssayException(e.code(), e.getMessage() + " The original is kept; no table has changed.", e);
            }
            throw e;
        } finally {
            Folders.deleteTree(opened);
        }
    }

    private Set<Long> batchesWithSomeoneErased(PlannedFiles files, Cancellation cancellation) {
        return engine.vault(cancellation).batchesWithErasedCells(files);
    }
}
