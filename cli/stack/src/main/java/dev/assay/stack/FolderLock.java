package dev.assay.stack;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Lets one thread of one process work on a folder at a time. The system frees the lock of a process that dies. */
final class FolderLock {
    static final String FILE = "lock";

    // A file lock belongs to the whole process, so threads need a lock of their own.
    private static final Map<Path, Lock> THREAD_LOCKS = new ConcurrentHashMap<>();

    interface Work<T> {
        T run() throws IOException;
    }

    private FolderLock() {}

    static <T> T holding(Path folder, Runnable onWait, Work<T> work) throws IOException {
        Path file = Files.createDirectories(folder).toRealPath().resolve(FILE);
        Lock threads = THREAD_LOCKS.computeIfAbsent(file, unused -> new ReentrantLock());
        threads.lock();
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (channel.tryLock() == null) {
                onWait.run();
                channel.lock();
            }
            return work.run();
        } finally {
            threads.unlock();
        }
    }
}
