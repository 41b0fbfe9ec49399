package dev.assay.gold.app;

import dev.assay.core.Layer;
import dev.assay.engine.Engine;
import dev.assay.kit.background.Chore;
import dev.assay.kit.lake.TableUpgrades;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.tables.Lake;
import io.quarkus.runtime.Startup;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.Set;

@Singleton
@Startup
public class ModelUpgrades {
    private final Chore chore;

    ModelUpgrades(Lake lake, Engine engine, RegistryClient registry) {
        TableUpgrades upgrades = new TableUpgrades(lake, engine, registry);
        this.chore = upgrades.start(Set.of(Layer.GOLD, Layer.PLATINUM), upgrades::alone);
    }

    @PreDestroy
    void stop() {
        chore.close();
    }
}
