package dev.assay.ingest.bronze;

import dev.assay.api.batches.Batch;
import dev.assay.api.runs.Acceptance;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.upkeep.Tidied;
import dev.assay.core.AssayException;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.ingest.landing.BatchLedger;
import dev.assay.ingest.landing.Originals;
import dev.assay.kit.lake.Retention;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.lakehouse.bronze.BronzeRestore;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.upkeep.FileCheck;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.UpkeepActivities;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Bronze's part in the upkeep: expired rows, old originals, old versions and stray files. */
@Singleton
public class BronzeUpkeep implements UpkeepActivities.OfBronze {
    private final Lake lake;
    private final Engine engine;
    private final Appending appending;
    private final BatchLedger ledger;
    private final Originals originals;
    private final Retention retention;
    private final Restoring restoring;

    BronzeUpkeep(
            Lake lake,
            Engine engine,
            Appending appending,
            BatchLedger ledger,
            Originals originals,
            Retention retention,
            Restoring restoring) {
        this.lake = lake;
        this.engine = engine;
        this.restoring = restoring;
        this.appending = appending;
        this.ledger = ledger;
        this.originals = originals;
        this.retention = retention;
    }

    @Override
    public long lastExpiredBatch(RegistryActivities.Kept dataset) {
        return retention.rowsBefore(dataset.retention()).stream()
                .flatMap(limit -> batches(dataset.name()).stream()
                        .filter(batch -> batch.landedAt().isBefore(limit)))
                .mapToLong(Batch::batchId)
                .max()
                .orElse(0);
    }

    @Override
    public Tidied restoreBronze(ReworkRequest request) {
        boolean acceptsLoss = Acceptance.covers(request.accept(), BronzeRestore.LOST_BATCHES);
        return restoring.restore(request.dataset(), acceptsLoss, ActivityGuard.cancellation());
    }

    @Override
    public Tidied tidyBronze(UpkeepActivities.Expiry expiry) {
        TableName table = TableName.bronze(expiry.dataset());
        try {
            return new FileCheck(lake, engine, ActivityGuard.cancellation())
                    .diagnosing(() -> List.of(table), () -> tidy(expiry));
        } catch (AssayException e) {
            return Tidied.failed(table, e);
        }
    }

    private Tidied tidy(UpkeepActivities.Expiry expiry) {
        String dataset = expiry.dataset();
        appending.settleLedger(dataset);
        Tidied table = appending.bronze.tidy(
                TableName.bronze(dataset),
                expiry.throughBatch(),
                retention.versionsBefore(Layer.BRONZE),
                expiry.dryRun(),
                ActivityGuard.cancellation());
        // One that has yet to reach bronze would be lost with its original, and a batch that was read again shares its
        // files.
        List<Batch> all = batches(dataset);
        Predicate<Batch> isOld = batch -> batch.batchId() <= expiry.throughBatch()
                || (batch.bronze() != null
                        && retention
                                .originalsBefore()
                                .filter(batch.landedAt()::isBefore)
                                .isPresent());
        Set<List<Batch.Original>> needed = all.stream()
                .filter(batch -> batch.bronze() == null && !isOld.test(batch))
                .map(Batch::files)
                .collect(Collectors.toSet());
        long gone = all.stream()
                .filter(batch -> isOld.test(batch) && !needed.contains(batch.files()) && originals.kept(batch) > 0)
                .mapToLong(expiry.dryRun() ? originals::kept : originals::destroy)
                .sum();
        return table.plus(Tidied.of(table.table(), 0, gone));
    }

    private List<Batch> batches(String dataset) {
        return ledger.list(dataset, Long.MAX_VALUE, Integer.MAX_VALUE);
    }
}
