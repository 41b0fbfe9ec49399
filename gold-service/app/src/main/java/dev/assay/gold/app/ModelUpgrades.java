package dev.assay.gold.app;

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
public class ModelUpgrades {
    private final TableUpgrades upgrades;

    ModelUpgrades(Lake lake, Engine engine, RegistryClient registry) {
        this.upgrades = new TableUpgrades(lake, engine, registry);
    }

    @Scheduled(identity = "Upgrading tables", every = "5s", concurrentExecution = SKIP)
    void upgrade() {
        upgrades.once(Set.of(Layer.GOLD, Layer.PLATINUM), upgrades::alone);
    }
}
