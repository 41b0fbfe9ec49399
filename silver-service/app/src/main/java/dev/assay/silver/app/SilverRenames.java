package dev.assay.silver.app;

import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.Rename;
import dev.assay.core.Layer;
import dev.assay.kit.lake.TableMoves;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.silver.LastChange;
import dev.assay.tables.Lake;
import dev.assay.workflows.api.RenameActivities;
import java.util.List;
import java.util.Optional;

record SilverRenames(Lake lake, RegistryClient registry, PostgresLedger ledger) implements RenameActivities.OfLayer {
    @Override
    public void moveToNewName(Rename rename) {
        new TableMoves(lake, registry, List.of(Layer.SILVER, Layer.QUARANTINE))
                .move(
                        rename,
                        ActivityGuard.cancellation(),
                        () -> rename.majors()
                                .forEach(major -> LastChange.settle(
                                        lake, ledger, new DatasetMajor(rename.oldName(), major).silver())),
                        () -> Optional.of(rename).filter(Rename::ofDataset).ifPresent(ledger::rename));
    }
}
