package dev.assay.ingest.app.bronze;

import dev.assay.api.batches.Batch;
import dev.assay.api.lineage.BatchSet;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Losses;
import dev.assay.ingest.app.landing.BatchLedger;
import dev.assay.ingest.app.landing.Originals;
import dev.assay.ingest.bronze.BronzeThinning;
import dev.assay.kit.lake.Retention;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.maintenance.FileCheck;
import dev.assay.tables.Lake;
import dev.assay.workflows.api.MaintenanceActivities;
import dev.assay.workflows.api.RegistryActivities;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Bronze's part in the upkeep: expired rows, old originals, old versions and stray files. */
@Singleton
public class BronzeMaintenance implements MaintenanceActivities.OfBronze {
    private final Lake lake;
    private final Engine engine;
    private final Appending appending;
    private final BatchLedger ledger;
    private final Originals originals;
    private final Retention retention;
    private final Restoring restoring;
    private final RegistryClient registry;

    BronzeMaintenance(
            Lake lake,
            Engine engine,
            Appending appending,
            BatchLedger ledger,
            Originals originals,
            Retention retention,
            Restoring restoring,
            RegistryClient registry) {
        this.registry = registry;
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
        return retention
                .rowsBefore(dataset.retention())
                .map(limit -> ledger.landedThrough(dataset.name(), limit))
                .orElse(0L);
    }

    @Override
    public List<Tidied> thinBronze(
            RegistryActivities.Kept dataset, List<MaintenanceActivities.Accepted> accepted, boolean dryRun) {
        TableName table = TableName.bronze(dataset.name());
        DatasetEntry entry = registry.dataset(dataset.name());
        List<BronzeThinning.Retention> majors = new ArrayList<>();
        for (RegistryActivities.KeptByColumn kept : Objects.requireNonNull(dataset.byColumn())) {
            retention
                    .rowsBefore(kept.retention())
                    .ifPresent(limit -> majors.add(new BronzeThinning.Retention(
                            registry.declared(
                                    entry,
                                    entry.liveMajorsAmong(List.of(kept.major())).get(0)),
                            kept.major(),
                            kept.column(),
                            limit,
                            accepted.stream()
                                    .filter(each -> each.major() == kept.major())
                                    .findFirst()
                                    .orElseThrow()
                                    .batches(),
                            ledger.landedThrough(dataset.name(), limit))));
        }
        if (majors.isEmpty()) {
            return List.of();
        }
        Cancellation cancellation = ActivityGuard.cancellation();
        try {
            BronzeThinning.Thinned thinned = new FileCheck(lake, engine, cancellation)
                    .diagnosing(
                            () -> List.of(table),
                            () -> new BronzeThinning(lake, engine, cancellation).run(majors, dryRun));
            long files = dryRun
                    ? thinned.rowsByBatch().keySet().stream()
                            .mapToLong(id -> originals.kept(ledger.get(dataset.name(), id)))
                            .sum()
                    : 0;
            return Stream.concat(Stream.of(Tidied.of(table, thinned.rows(), files)), thinned.keys().stream())
                    .toList();
        } catch (AssayException e) {
            return List.of(Tidied.failed(table, e));
        }
    }

    @Override
    public Tidied restoreBronze(ReworkRequest request) {
        return restoring.restore(request.dataset(), request.accept(), ActivityGuard.cancellation());
    }

    @Override
    public Tidied tidyBronze(MaintenanceActivities.Expiry expiry) {
        TableName table = TableName.bronze(expiry.dataset());
        try {
            return new FileCheck(lake, engine, ActivityGuard.cancellation())
                    .diagnosing(() -> List.of(table), () -> tidy(expiry));
        } catch (AssayException e) {
            return Tidied.failed(table, e);
        }
    }

    private Tidied tidy(MaintenanceActivities.Expiry expiry) {
        String dataset = expiry.dataset();
        appending.settleLedger(dataset);
        Tidied table = appending
                .bronze()
                .tidy(
                        TableName.bronze(dataset),
                        expiry.throughBatch(),
                        retention.cleanup(expiry.dryRun()),
                        ActivityGuard.cancellation());
        BatchSet thinned = Losses.of(lake.find(table.table())).thinned();
        Predicate<Batch> isOld = batch -> batch.batchId() <= expiry.throughBatch()
                || thinned.contains(batch.batchId())
                || (batch.bronze() != null
                        && retention
                                .originalsBefore()
                                .filter(batch.landedAt()::isBefore)
                                .isPresent());
        // A batch that has yet to reach bronze needs its original, which it shares if it was read again.
        Set<List<Batch.Original>> needed = ledger.notInBronze(dataset).stream()
                .filter(isOld.negate())
                .map(Batch::files)
                .collect(Collectors.toSet());
        long gone = ledger.all(dataset)
                .filter(batch -> isOld.test(batch) && !needed.contains(batch.files()) && originals.kept(batch) > 0)
                .mapToLong(expiry.dryRun() ? originals::kept : originals::destroy)
                .sum();
        return table.plus(Tidied.of(table.table(), 0, gone));
    }
}
