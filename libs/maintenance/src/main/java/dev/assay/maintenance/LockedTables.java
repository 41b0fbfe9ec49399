package dev.assay.maintenance;

import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.tables.Lake;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableTransaction;
import java.util.List;
import java.util.function.BiFunction;

/** Runs work on the transactions of tables that commit together, while no other writer is at them. */
public interface LockedTables {
    /** Publishes these of the transactions, with the snapshots that they have staged. */
    @FunctionalInterface
    interface Commit {
        void of(List<TableTransaction> changed);
    }

    /** The transactions are of tables that exist. The work starts again if its commit loses a race. */
    <T> T withLock(BiFunction<List<TableTransaction>, Commit, T> work);

    Lake lake();

    /** For a table that follows no other. */
    static LockedTables at(TableName table, Lake lake, TableLocks locks, Cancellation cancellation) {
        return new LockedTables() {
            @Override
            public Lake lake() {
                return lake;
            }

            @Override
            public <T> T withLock(BiFunction<List<TableTransaction>, Commit, T> work) {
                return locks.withLock(table, cancellation, () -> {
                    try (TableTransaction transaction = lake.begin(table)) {
                        return work.apply(
                                transaction.base().isPresent() ? List.of(transaction) : List.of(),
                                changed -> changed.forEach(TableTransaction::publishShape));
                    }
                });
            }
        };
    }
}
