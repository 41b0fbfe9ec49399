package dev.assay.tables;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.LockManager;
import dev.assay.core.TableName;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets one writer at a table at a time, and starts its work again when another commits first all the same.
 * The lock only saves work: it is the transaction's commit that keeps a table right.
 * Each activity makes its own, since one that is shared would make it wait while it holds its job slot.
 */
public final class TableLocks {
    private static final int ATTEMPTS = 10;

    private final ConcurrentMap<TableName, ReentrantLock> locks = new ConcurrentHashMap<>();

    private final LockManager replicas;

    public TableLocks(Lake lake) {
        this.replicas = lake.locks();
    }

    public <T> T withLock(TableName table, Cancellation cancellation, Supplier<T> work) {
        return withLocks(List.of(table), cancellation, work);
    }

    /** Takes them in one order, so no two releases wait for each other. */
    public <T> T withLocks(Collection<TableName> tables, Cancellation cancellation, Supplier<T> work) {
        List<ReentrantLock> held = new TreeSet<>(tables)
                .stream()
                        .map(table -> locks.computeIfAbsent(table, name -> new ReentrantLock(true)))
                        .toList();
        held.forEach(ReentrantLock::lock);
        try {
            return replicas.withLocks(
                    tables.stream().map(TableName::toString).toList(),
                    cancellation,
                    () -> untilCommitted(cancellation, work));
        } finally {
            held.forEach(ReentrantLock::unlock);
        }
    }

    private static <T> T untilCommitted(Cancellation cancellation, Supplier<T> work) {
        for (int attempt = 1; ; attempt++) {
            cancellation.throwIfCancelled();
            try {
                return work.get();
            } catch (AssayException e) {
                if (e.code() != ErrorCode.COMMIT_CONFLICT || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }
}
