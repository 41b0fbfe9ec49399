package dev.assay.lakehouse.tables;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets one writer of this process at a table at a time, and starts its work again when another process commits first.
 * Taking turns only saves work: it is the draft's commit that keeps a table right.
 */
public final class TableTurns {
    private static final int ATTEMPTS = 10;

    private final ConcurrentMap<TableName, ReentrantLock> locks = new ConcurrentHashMap<>();

    public <T> T take(TableName table, Cancellation cancellation, Supplier<T> work) {
        ReentrantLock lock = locks.computeIfAbsent(table, name -> new ReentrantLock(true));
        lock.lock();
        try {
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
        } finally {
            lock.unlock();
        }
    }
}
