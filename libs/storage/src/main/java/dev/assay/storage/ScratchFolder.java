package dev.assay.storage;

import dev.assay.core.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A process's private folder for copies of the lake's files. What a dead process left in one is deleted by the next. */
final class ScratchFolder implements AutoCloseable {
    private static final String PREFIX = "lake-cache-";
    private static final String LOCK = "in-use";

    /** Closing any channel to a file gives up this process's lock on it, so its own folders are never probed. */
    private static final Set<Path> OWN = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    ScratchFolder(Path parent) {
        try {
            Path real = Folders.create(parent).toRealPath();
            for (Path other : Folders.children(real)) {
                if (other.getFileName().toString().startsWith(PREFIX) && !OWN.contains(other)) {
                    deleteIfAbandoned(other);
                }
            }
            this.path = Files.createTempDirectory(real, PREFIX);
            OWN.add(path);
            // Locked before it has its name, so that nobody finds it free.
            Path unnamed = newName();
            this.lock = FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            lock.lock();
            Files.move(unnamed, path.resolve(LOCK));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path path() {
        return path;
    }

    Path newName() {
        return path.resolve(UUID.randomUUID().toString());
    }

    private static void deleteIfAbandoned(Path folder) throws IOException {
        if (!Files.isWritable(folder)) {
            return;
        }
        try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
            if (channel.tryLock() != null) {
                Folders.deleteTree(folder);
            }
        } catch (NoSuchFileException justMadeOrDeleted) {
            // It holds no copies.
        }
    }

    @Override
    public void close() {
        try (lock) {
            Folders.deleteTree(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        OWN.remove(path);
    }
}
