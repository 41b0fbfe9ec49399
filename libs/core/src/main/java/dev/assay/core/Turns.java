package dev.assay.core;

import java.util.function.Supplier;

/** Lets one of a service's replicas at a thing at a time. It spares double work, and nothing must depend on it. */
public interface Turns {
    /** For a process that has no replicas. */
    Turns ALONE = new Turns() {
        @Override
        public <T> T take(String name, Cancellation cancellation, Supplier<T> work) {
            return work.get();
        }
    };

    /** Waits for the turn, which the same thread may take again. */
    <T> T take(String name, Cancellation cancellation, Supplier<T> work);
}
