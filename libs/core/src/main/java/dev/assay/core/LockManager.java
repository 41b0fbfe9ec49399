package dev.assay.core;

import java.util.function.Supplier;

/** Lets one of a service's replicas at a thing at a time. It spares double work, and nothing must depend on it. */
public interface LockManager {
    /** For a process that has no replicas. */
    LockManager ALONE = new LockManager() {
        @Override
        public <T> T withLock(String name, Cancellation cancellation, Supplier<T> work) {
            return work.get();
        }
    };

    /** Waits for the lock, which the same thread may take again. */
    <T> T withLock(String name, Cancellation cancellation, Supplier<T> work);
}
