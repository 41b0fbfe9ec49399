package dev.assay.tables;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.LockManager;
import dev.assay.core.TableName;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets one writer at a table at a time, and starts its work again when another commits first all the same.
 * The lock only saves work: it is the transaction's commit that keeps a table right.
 */
public final class TableLocks {
    private static final int ATTEMPTS = 10;

    private final ConcurrentMap<TableName, ReentrantLock> locks = new ConcurrentHashMap<>();

    private final LockManager replicas;

    public TableLocks(Lake lake) {
        this.replicas = lake.locks();
    }

    public <T> T withLock(TableName table, Cancellation cancellation, Supplier<T> work) {
        ReentrantLock lock = locks.computeIfAbsent(table, name -> new ReentrantLock(true));
        lock.lock();
        try {
            return replicas.withLock(table.toString(), cancellation, () -> untilCommitted(cancellation, work));
        } finally {
            lock.unlock();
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
