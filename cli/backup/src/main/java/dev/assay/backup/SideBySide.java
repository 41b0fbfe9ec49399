package dev.assay.backup;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.iceberg.util.Tasks;

/** Hides the wait for S3 and for the disk's syncs, which is most of the time with small files. */
final class SideBySide {
    private static final int THREADS = 8;

    interface Task<T> {
        void run(T item) throws IOException;
    }

    private SideBySide() {}

    static <T> void forEach(Collection<T> items, Task<T> task) {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            Tasks.foreach(items)
                    .executeWith(threads)
                    .stopOnFailure()
                    .throwFailureWhenFinished()
                    .run(item -> {
                        try {
                            task.run(item);
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    });
        } finally {
            threads.shutdownNow();
        }
    }
}
