package dev.assay.kit.lake;

import dev.assay.api.environments.Trial;
import dev.assay.api.registry.Done;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.engine.Engine;
import dev.assay.models.TrialBuilds;
import dev.assay.tables.Lake;
import java.util.List;

/** A service's part in the trials that contract-service directs. */
public record LayerTrials(Lake lake, Engine engine, ModelWorkers workers, List<Layer> layers) {
    public Trial.Result build(Trial.Order order, Cancellation cancellation) {
        String id = order.trial().id();
        return lake.writingEnvironment(
                id,
                cancellation,
                () -> new TrialBuilds(lake, lake.environment(id), engine, order, cancellation)
                        .run(workers.inThisTrace()));
    }

    public Done discard(String id) {
        layers.forEach(layer -> lake.purgeEnvironment(id, layer));
        return new Done("The trial's tables are deleted.", null);
    }
}
