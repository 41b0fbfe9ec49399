package dev.assay.storage;

import dev.assay.core.Folders;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Copies of files that never change. Above its limit it deletes those that were used longest ago, but never one that is
 * pinned: jobs that need more than the limit get it, for as long as they run.
 */
final class FileCache {
    private final long limit;
    private final Supplier<Path> names;
    private final Map<String, Copy> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    static final class Copy {
        private final String location;
        private final Path path;
        private int pins;
        private long bytes;
        private volatile boolean filled;

        private Copy(String location, Path path) {
            this.location = location;
            this.path = path;
        }

        String location() {
            return location;
        }

        Path path() {
            return path;
        }

        boolean isFilled() {
            return filled;
        }
    }

    FileCache(long limit, Supplier<Path> names) {
        this.limit = limit;
        this.names = names;
    }

    /** The copy may yet need a {@link #fill}. */
    synchronized Copy pin(String location) {
        Copy copy = leastRecentFirst.computeIfAbsent(location, key -> new Copy(key, names.get()));
        copy.pins++;
        return copy;
    }

    /** Of several jobs that want a pinned copy at once, one writes it and the others wait. */
    void fill(Copy copy, Consumer<Path> writer) {
        synchronized (copy) {
            if (copy.filled) {
                return;
            }
            try {
                writer.accept(copy.path);
                copy.filled = true;
            } finally {
                if (!copy.filled) {
                    Folders.deleteTree(copy.path);
                }
            }
            count(copy);
        }
    }

    synchronized void unpin(Collection<Copy> copies) {
        for (Copy copy : copies) {
            if (--copy.pins == 0 && !copy.filled) {
                leastRecentFirst.remove(copy.location);
            }
        }
        shrink();
    }

    synchronized List<String> idle() {
        return leastRecentFirst.values().stream()
                .filter(copy -> copy.pins == 0)
                .map(Copy::location)
                .toList();
    }

    synchronized void drop(Collection<String> locations) {
        for (String location : locations) {
            Copy copy = leastRecentFirst.get(location);
            if (copy != null && copy.pins == 0) {
                delete(copy);
                leastRecentFirst.remove(location);
            }
        }
    }

    private synchronized void count(Copy copy) {
        copy.bytes = copy.path.toFile().length();
        bytes += copy.bytes;
        shrink();
    }

    private void shrink() {
        for (Iterator<Copy> copies = leastRecentFirst.values().iterator(); bytes > limit && copies.hasNext(); ) {
            Copy copy = copies.next();
            if (copy.pins == 0) {
                delete(copy);
                copies.remove();
            }
        }
    }

    private void delete(Copy copy) {
        Folders.deleteTree(copy.path);
        bytes -= copy.bytes;
    }
}
