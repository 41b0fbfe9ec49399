package dev.assay.producer;

import dev.assay.api.Busy;
import dev.assay.client.TlsRefusal;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** The tries of one call. Its patience runs from the first that does not settle it, since an upload may take hours. */
final class Retries {
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    private final Duration patience;
    private int pauses;
    private long firstPauseNanos;
    private boolean inDoubt;

    Retries(Duration patience) {
        this.patience = patience;
    }

    /** A 429, a 5xx, or no answer. */
    private static boolean mayPass(AssayException failure) {
        return failure instanceof Busy || (failure.code().httpStatus() >= 500 && !(failure instanceof TlsRefusal));
    }

    <T> T until(Supplier<T> call) {
        while (true) {
            try {
                return call.get();
            } catch (AssayException failure) {
                pauseOrThrow(failure);
            }
        }
    }

    /** Whether a try may have had its effect, even if a later one was refused. */
    boolean inDoubt() {
        return inDoubt;
    }

    void pauseOrThrow(AssayException failure) {
        inDoubt |= mayPass(failure);
        if (!mayPass(failure) || !pause(failure instanceof Busy busy ? busy.retryAfter() : Duration.ZERO)) {
            throw failure;
        }
    }

    /** False, at once, if the patience would not last. */
    boolean pause(Duration atLeast) {
        if (pauses == 0) {
            firstPauseNanos = System.nanoTime();
        }
        long usual = Math.min(FIRST_PAUSE_MILLIS << Math.min(pauses++, 10), LONGEST_PAUSE_MILLIS);
        // At random, so that producers that failed together do not come back together.
        Duration pause = atLeast.plusMillis(ThreadLocalRandom.current().nextLong(usual / 2, usual));
        if (pause.plusNanos(System.nanoTime() - firstPauseNanos).compareTo(patience) > 0
                || Thread.currentThread().isInterrupted()) {
            return false;
        }
        try {
            Thread.sleep(pause.toMillis());
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssayException(ErrorCode.INTERRUPTED, "The wait for the stack was interrupted.", e);
        }
    }
}
