package dev.assay.gold.app;

import dev.assay.api.registry.Rename;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.kit.lake.TableMoves;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.tables.Lake;
import dev.assay.workflows.api.RenameActivities;
import java.util.List;

record GoldRenames(Lake lake, RegistryClient registry, BuildLog log, Serving serving)
        implements RenameActivities.OfLayer {
    /** A copy that cannot follow now, as behind a long query, does so later and holds up no build. */
    @Override
    public void moveToNewName(Rename rename) {
        Cancellation cancellation = ActivityGuard.cancellation();
        new TableMoves(lake, registry, List.of(Layer.GOLD, Layer.PLATINUM))
                .move(rename, cancellation, () -> {}, () -> log.rename(rename.from(), rename.to()));
        serving.sync(rename.to(), cancellation);
        serving.sync(rename.from(), cancellation);
    }
}
