package dev.assay.ingest.app.bronze;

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
public class BronzeUpgrades {
    private final Chore chore;

    BronzeUpgrades(Lake lake, Engine engine, RegistryClient registry) {
        TableUpgrades upgrades = new TableUpgrades(lake, engine, registry);
        this.chore = upgrades.start(Set.of(Layer.BRONZE), upgrades::alone);
    }

    @PreDestroy
    void stop() {
        chore.close();
    }
}
