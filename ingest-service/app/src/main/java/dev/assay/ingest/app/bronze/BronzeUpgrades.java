package dev.assay.ingest.app.bronze;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.core.Layer;
import dev.assay.engine.Engine;
import dev.assay.kit.lake.TableUpgrades;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.tables.Lake;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.util.Set;

@Singleton
public class BronzeUpgrades {
    private final TableUpgrades upgrades;

    BronzeUpgrades(Lake lake, Engine engine, RegistryClient registry) {
        this.upgrades = new TableUpgrades(lake, engine, registry);
    }

    @Scheduled(identity = "Upgrading tables", every = "5s", concurrentExecution = SKIP)
    void upgrade() {
        upgrades.once(Set.of(Layer.BRONZE), upgrades::alone);
    }
}
