package dev.assay.kit.temporal;

import io.temporal.worker.Worker;

/** A service's workflows and activities. A service with a bean of this type polls its own task queue. */
@FunctionalInterface
public interface TaskQueue {
    void register(Worker worker);
}
