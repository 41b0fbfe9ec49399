package dev.assay.tables;

import dev.assay.storage.LocalFileIO;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ThreadPools;

/**
 * Where Iceberg reads and writes manifests. It waits for its pool in sleeps of 10 ms, several to a commit, which is longer
 * than the work takes on a local disk.
 */
final class ManifestWork {
    private static final ExecutorService CALLER = new CallersThread();

    private ManifestWork() {}

    static ExecutorService executor(FileIO io) {
        return io instanceof LocalFileIO ? CALLER : ThreadPools.getWorkerPool();
    }

    private static final class CallersThread extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
