package dev.assay.ingest.app;

import dev.assay.api.registry.Rename;
import dev.assay.core.Layer;
import dev.assay.ingest.app.landing.RenamedLedgers;
import dev.assay.kit.lake.TableMoves;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.tables.Lake;
import dev.assay.workflows.api.RenameActivities;
import java.util.List;

record BronzeRenames(Lake lake, RegistryClient registry, RenamedLedgers ledgers) implements RenameActivities.OfLayer {
    @Override
    public void moveToNewName(Rename rename) {
        new TableMoves(lake, registry, List.of(Layer.BRONZE))
                .move(rename, ActivityGuard.cancellation(), () -> {}, () -> ledgers.move(rename));
    }
}
