package dev.assay.kit.lake;

import dev.assay.api.registry.Rename;
import dev.assay.api.registry.TableDirectory;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.tables.Lake;
import dev.assay.tables.RenameLog;
import dev.assay.tables.TableLocks;
import java.util.List;
import java.util.stream.Stream;

/** Gives this service's tables the names that a rename in the registry asks for. */
public record TableMoves(Lake lake, RegistryClient registry, List<Layer> layers) {
    /** Throws unless the registry has a table of this very name. It does not list a major's table of deleted keys. */
    static void requireWanted(TableName table, TableDirectory directory) {
        if (directory.entries().stream()
                .map(entry -> entry.table().toString())
                .noneMatch(name -> List.of(name, name + "_deletes").contains(table.toString()))) {
            throw new AssayException(
                    ErrorCode.RENAMED,
                    directory.renamed(table).orElse(table + " was renamed while this run was under way."));
        }
    }

    /**
     * Waits for the tables' writers, and keeps them out. It does nothing once the rename has finished, since the old name
     * may be another's by then.
     *
     * @param before is run while the tables have their old names
     * @param after moves what else the service has under the old name; it may be run again
     */
    public void move(Rename rename, Cancellation cancellation, Runnable before, Runnable after) {
        List<RenameLog.Entry> own = rename.tables().entrySet().stream()
                .filter(table -> layers.contains(table.getKey().layer()))
                .map(table -> new RenameLog.Entry(rename.revision(), table.getValue(), table.getKey()))
                .toList();
        List<TableName> names = own.stream()
                .flatMap(entry -> Stream.of(entry.from(), entry.to()))
                .toList();
        new TableLocks(lake).withLocks(names, cancellation, () -> {
            boolean moved = lake.renames().entries().containsAll(own);
            if (!moved) {
                before.run();
                lake.rename(own);
            }
            if (!moved
                    || registry.directory().entries().stream()
                            .anyMatch(entry -> entry.table().equals(rename.to())
                                    && rename.from().equals(entry.movingFrom()))) {
                after.run();
            }
            return rename;
        });
    }
}
