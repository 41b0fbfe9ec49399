package dev.assay.storage;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends a large file to the disk while it is still being written, so that little is left to wait for at its end. */
final class Flushing implements AutoCloseable {
    private static final long PAUSE_MILLIS = 300;

    private final Path file;
    private boolean closed;
    private @Nullable IOException failure;

    Flushing(Path file) {
        this.file = file;
        later();
    }

    private void later() {
        CompletableFuture.delayedExecutor(PAUSE_MILLIS, TimeUnit.MILLISECONDS).execute(this::flush);
    }

    private synchronized void flush() {
        try {
            if (!closed) {
                Folders.makeDurable(file);
                later();
            }
        } catch (NoSuchFileException notYet) {
            later();
        } catch (IOException e) {
            failure = e;
        }
    }

    /** The system reports a failed write only once, so the last flush may not hear of it again. */
    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (failure != null) {
            throw failure;
        }
    }
}
