package dev.assay.tables;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.core.Turns;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets one writer at a table at a time, and starts its work again when another commits first all the same.
 * Taking turns only saves work: it is the draft's commit that keeps a table right.
 */
public final class TableTurns {
    private static final int ATTEMPTS = 10;

    private final ConcurrentMap<TableName, ReentrantLock> locks = new ConcurrentHashMap<>();

    private final Turns replicas;

    public TableTurns(Lake lake) {
        this.replicas = lake.turns();
    }

    public <T> T take(TableName table, Cancellation cancellation, Supplier<T> work) {
        ReentrantLock lock = locks.computeIfAbsent(table, name -> new ReentrantLock(true));
        lock.lock();
        try {
            return replicas.take(table.toString(), cancellation, () -> untilCommitted(cancellation, work));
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
