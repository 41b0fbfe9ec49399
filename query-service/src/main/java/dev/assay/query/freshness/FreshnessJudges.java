package dev.assay.query.freshness;

import dev.assay.api.freshness.Sla;
import dev.assay.client.ApiClient;
import dev.assay.engine.EngineSettings;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.tables.Lake;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;

/** Makes a judge for this moment. */
@Singleton
public class FreshnessJudges {
    private final Lake lake;
    private final NewestValues newest;
    private final ApiClient services;
    private final RegistryClient registry;
    private final Clock clock;

    FreshnessJudges(Lake lake, EngineSettings settings, ApiClient services, RegistryClient registry, Clock clock) {
        this.lake = lake;
        this.newest = new NewestValues(settings);
        this.services = services;
        this.registry = registry;
        this.clock = clock;
    }

    /** It asks once for the last batches of all datasets. */
    public FreshnessJudge ofAll(List<Sla> slas) {
        return new FreshnessJudge(lake, new LatestDeliveries(services), newest, slas, clock.instant());
    }

    /** It asks only about the datasets that it meets. */
    FreshnessJudge ofSome() {
        return new FreshnessJudge(lake, new LedgerDeliveries(services), newest, registry.promises(), clock.instant());
    }
}
