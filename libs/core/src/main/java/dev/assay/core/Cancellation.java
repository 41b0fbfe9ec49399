package dev.assay.core;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tells long work that nobody waits for its result any more. */
public final class Cancellation {
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile boolean cancelled;

    public void cancel() {
        cancelled = true;
        listeners.forEach(Runnable::run);
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public void throwIfCancelled() {
        if (cancelled) {
            throw new AssayException(ErrorCode.INTERRUPTED, "The work was interrupted before it published anything.");
        }
    }

    /** Runs the listener on a cancellation that comes before the registration is closed. */
    public Registration whileRunning(Runnable listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }
}
