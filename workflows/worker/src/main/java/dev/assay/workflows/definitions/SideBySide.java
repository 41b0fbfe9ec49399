package dev.assay.workflows.definitions;

import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Runs steps beside each other, a few at a time: each takes a thread, and a worker has 600 for all its workflows. */
final class SideBySide {
    private static final int MOST = 16;

    private final List<Promise<?>> running = new ArrayList<>();

    /** Waits until there is room. A run that release 0.1.0 began has started all its steps at once. */
    <T> Promise<T> start(Supplier<T> step) {
        running.removeIf(Promise::isCompleted);
        if (running.size() >= MOST && Workflow.getVersion("few-steps-at-a-time", Workflow.DEFAULT_VERSION, 1) == 1) {
            // A step's failure is for whoever asks for its result.
            Promise.anyOf(running.toArray(Promise<?>[]::new))
                    .handle((done, failure) -> true)
                    .get();
        }
        Promise<T> result = Async.function(step::get);
        running.add(result);
        return result;
    }
}
