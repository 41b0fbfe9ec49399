package dev.assay.silver.app;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.registry.DatasetEntry;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.kit.lake.TableUpgrades;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.silver.LiveMajor;
import dev.assay.silver.Order;
import dev.assay.silver.SilverTables;
import dev.assay.tables.Lake;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.Set;

@Singleton
public class SilverUpgrades {
    private final TableUpgrades upgrades;
    private final SilverTables silver;
    private final RegistryClient registry;
    private final RegisteredRelatives datasets;

    SilverUpgrades(
            Lake lake, Engine engine, RegistryClient registry, PostgresLedger ledger, RegisteredRelatives datasets) {
        this.upgrades = new TableUpgrades(lake, engine, registry);
        this.silver = new SilverTables(lake, engine, ledger, datasets);
        this.registry = registry;
        this.datasets = datasets;
    }

    @Scheduled(identity = "Upgrading tables", every = "5s", concurrentExecution = SKIP)
    void upgrade() {
        upgrades.once(
                Set.of(Layer.SILVER),
                table -> majorOf(table, registry, datasets)
                        .ifPresentOrElse(
                                major -> silver.upgrade(major, Order.plain("upgrade")), () -> upgrades.alone(table)));
    }

    /** Empty for a model. */
    static Optional<LiveMajor> majorOf(TableName table, RegistryClient registry, RegisteredRelatives datasets) {
        return registry.datasets().stream()
                .map(DatasetEntry::name)
                .filter(name -> table.name().startsWith(name + "_"))
                .flatMap(name -> datasets.everyMajorOf(name).stream())
                .filter(major -> major.silver().equals(table)
                        || LiveMajor.companionsOf(
                                        major.dataset().name(), major.version().major())
                                .contains(table))
                .findFirst();
    }
}
