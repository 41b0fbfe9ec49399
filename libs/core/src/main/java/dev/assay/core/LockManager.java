package dev.assay.core;

import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** Lets one of a service's replicas at a thing at a time. It spares double work, and nothing must depend on it. */
public interface LockManager {
    /** For a process that has no replicas. */
    LockManager ALONE = new LockManager() {
        @Override
        public <T> T withLocks(Collection<String> names, Cancellation cancellation, Supplier<T> work) {
            return work.get();
        }
    };

    /** Waits for the locks, in the order of their names. The same thread may take one again. */
    <T> T withLocks(Collection<String> names, Cancellation cancellation, Supplier<T> work);

    default <T> T withLock(String name, Cancellation cancellation, Supplier<T> work) {
        return withLocks(List.of(name), cancellation, work);
    }
}
