package dev.assay.silver;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.contracts.model.Version;
import dev.assay.core.TableName;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.kit.temporal.TaskQueue;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.silver.LiveMajor;
import dev.assay.lakehouse.silver.SilverTables;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.workflows.api.SilverActivities;
import io.temporal.worker.Worker;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

@Singleton
public class PromotionActivities implements SilverActivities, TaskQueue {
    private final Lake lake;
    private final SilverTables silver;
    private final PostgresLedger ledger;
    private final RegistryClient registry;

    PromotionActivities(Lake lake, Engine engine, PostgresLedger ledger, RegistryClient registry) {
        this.lake = lake;
        this.silver = new SilverTables(lake, engine, ledger);
        this.ledger = ledger;
        this.registry = registry;
    }

    @Override
    public void register(Worker worker) {
        worker.registerActivitiesImplementations(this);
    }

    /** The registry is asked again after each verdict: a major published meanwhile was built without this batch. */
    @Override
    public List<Verdict> promoteToSilver(Promotion promotion) {
        List<Verdict> verdicts = new ArrayList<>();
        while (true) {
            DatasetEntry entry = registry.dataset(promotion.batch().dataset());
            Optional<DatasetEntry.Major> next = entry.liveMajorsAmong(promotion.majors()).stream()
                    .filter(major -> verdicts.stream().noneMatch(verdict -> verdict.major() == major.major()))
                    .findFirst();
            if (next.isEmpty()) {
                return verdicts;
            }
            verdicts.add(silver.promote(
                    live(entry, next.get()), promotion.batch(), promotion.runId(), ActivityGuard.cancellation()));
        }
    }

    @Override
    public List<Rebuilt> conformSilver(String dataset) {
        DatasetEntry entry = registry.dataset(dataset);
        return entry.liveMajors().stream()
                .flatMap(major -> silver.conform(live(entry, major), ActivityGuard.cancellation()).stream())
                .toList();
    }

    @Override
    public void purgeSilver(TableName table) {
        registry.requireRemoved(table);
        lake.purge(table);
        table.major().ifPresent(major -> ledger.forget(table.stem(), major));
    }

    private LiveMajor live(DatasetEntry entry, DatasetEntry.Major major) {
        return new LiveMajor(registry.declared(entry, major), Version.parse(major.version()), major.revision());
    }
}
