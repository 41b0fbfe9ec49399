package dev.assay.silver.app;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.lineage.BatchSet;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.TableName;
import dev.assay.engine.Arrival;
import dev.assay.engine.Engine;
import dev.assay.kit.lake.Retention;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.maintenance.PersonSearch;
import dev.assay.sealing.Sealing;
import dev.assay.silver.LiveMajor;
import dev.assay.silver.Order;
import dev.assay.silver.SilverTables;
import dev.assay.tables.Lake;
import dev.assay.tables.SealedColumns;
import dev.assay.workflows.api.MaintenanceActivities;
import dev.assay.workflows.api.MaintenanceActivities.Swept;
import java.util.ArrayList;
import java.util.List;

record SilverMaintenance(
        Lake lake,
        Engine engine,
        PostgresLedger ledger,
        RegisteredRelatives datasets,
        Retention retention,
        ApiClient services)
        implements MaintenanceActivities.OfSilver {

    @Override
    public Swept tidySilver(MaintenanceActivities.Expiry expiry) {
        Order order = PromotionActivities.order(expiry.accept());
        SilverTables silver = new SilverTables(lake, engine, ledger, datasets);
        List<Rebuilt> rebuilt = new ArrayList<>();
        List<Tidied> tidied = new ArrayList<>();
        for (LiveMajor major : datasets.everyMajorOf(expiry.dataset())) {
            try {
                long keys = expiry.dryRun() ? silver.keysToExpire(major, expiry.throughBatch(), order) : 0;
                if (!expiry.dryRun()) {
                    silver.expire(major, expiry.throughBatch(), order).ifPresent(rebuilt::add);
                }
                silver.tidy(major, retention.cleanup(expiry.dryRun()), order)
                        .forEach(table -> tidied.add(
                                table.table().equals(major.silver())
                                        ? table.plus(Tidied.of(major.silver(), keys, 0))
                                        : table));
            } catch (AssayException e) {
                tidied.add(Tidied.failed(major.silver(), e));
            }
        }
        return new Swept(rebuilt, tidied);
    }

    @Override
    public Swept eraseFromSilver(ReworkRequest request) {
        Order order = PromotionActivities.order(request.accept());
        SilverTables silver = new SilverTables(lake, engine, ledger, datasets);
        List<Rebuilt> rebuilt = new ArrayList<>();
        List<Tidied> tidied = new ArrayList<>();
        for (LiveMajor major : datasets.everyMajorOf(request.dataset())) {
            try {
                silver.erase(major, order, tidied::add).ifPresent(rebuilt::add);
            } catch (AssayException e) {
                tidied.add(Tidied.failed(major.silver(), e));
            }
        }
        ledger.forgetExamples(request.dataset());
        return new Swept(rebuilt, tidied);
    }

    @Override
    public List<Tidied> searchSilver(EraseRequest request) {
        PersonSearch search =
                new PersonSearch(lake, engine, services.privacy().identifiers(request), ActivityGuard.cancellation());
        List<Tidied> found = new ArrayList<>();
        for (String dataset : datasets.all()) {
            if (lake.find(TableName.bronze(dataset))
                    .filter(bronze -> SealedColumns.any(bronze.schema()))
                    .isPresent()) {
                for (LiveMajor major : datasets.everyMajorOf(dataset)) {
                    major.tables().forEach(table -> found.add(search.in(table, Sealing.of(List.of(major.dataset())))));
                }
            }
        }
        return found.stream().filter(table -> !table.changesNothing()).toList();
    }

    @Override
    public List<MaintenanceActivities.Accepted> acceptedBatches(String dataset) {
        return datasets.everyMajorOf(dataset).stream()
                .map(major -> major.version().major())
                .map(major -> new MaintenanceActivities.Accepted(
                        major, BatchSet.EMPTY.withAll(Arrival.ids(ledger.accepted(dataset, major, 0)))))
                .toList();
    }
}
