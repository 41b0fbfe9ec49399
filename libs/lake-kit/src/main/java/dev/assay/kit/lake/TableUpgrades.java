package dev.assay.kit.lake;

import dev.assay.api.registry.TableEntry;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.maintenance.LockedTables;
import dev.assay.maintenance.TableMaintenance;
import dev.assay.tables.Lake;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableUpgrade;
import java.util.Set;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Upgrades a service's stored tables as it starts, so that other engines need not wait for the night's upkeep. */
public final class TableUpgrades {
    private static final Logger LOG = Logger.getLogger(TableUpgrades.class);

    private final Lake lake;
    private final Engine engine;
    private final RegistryClient registry;
    private volatile boolean done;

    public TableUpgrades(Lake lake, Engine engine, RegistryClient registry) {
        this.lake = lake;
        this.engine = engine;
        this.registry = registry;
    }

    /** Goes over the tables once: the first time that the registry answers. */
    public void once(Set<Layer> layers, Consumer<TableName> upgrade) {
        if (!done) {
            registry.directory().entries().stream()
                    .map(TableEntry::table)
                    .filter(table -> layers.contains(table.layer()))
                    .forEach(table -> ifDue(table, upgrade));
            done = true;
        }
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
