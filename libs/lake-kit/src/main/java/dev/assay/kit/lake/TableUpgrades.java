package dev.assay.kit.lake;

import dev.assay.api.registry.TableEntry;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.kit.background.Chore;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.maintenance.LockedTables;
import dev.assay.maintenance.TableMaintenance;
import dev.assay.tables.Lake;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableUpgrade;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Upgrades a service's stored tables as it starts, so that other engines need not wait for the night's upkeep. */
public record TableUpgrades(Lake lake, Engine engine, RegistryClient registry) {
    private static final Logger LOG = Logger.getLogger(TableUpgrades.class);

    /** Goes over the tables once, as soon as the registry answers. */
    public Chore start(Set<Layer> layers, Consumer<TableName> upgrade) {
        AtomicBoolean done = new AtomicBoolean();
        return new Chore("Upgrading tables", Duration.ofSeconds(5), () -> {
            if (!done.get()) {
                registry.directory().entries().stream()
                        .map(TableEntry::table)
                        .filter(table -> layers.contains(table.layer()))
                        .forEach(table -> ifDue(table, upgrade));
                done.set(true);
            }
        });
    }

    /** For a table that commits with no other. */
    public void alone(TableName table) {
        Cancellation never = new Cancellation();
        new TableMaintenance(LockedTables.at(table, lake, new TableLocks(lake), never), engine, never).upgrade();
    }

    private void ifDue(TableName table, Consumer<TableName> upgrade) {
        try {
            if (lake.find(table).filter(TableUpgrade::isDue).isPresent()) {
                upgrade.accept(table);
            }
        } catch (RuntimeException e) {
            LOG.warnf("%s was not upgraded, and is left to `assay maintain`: %s", table, e);
        }
    }
}
