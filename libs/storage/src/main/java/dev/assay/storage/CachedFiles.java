package dev.assay.storage;

import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One job's pins in the cache. What it stores stays there too, since the audit reads it next. */
final class CachedFiles implements LocalFiles {
    private final S3Storage storage;
    private final FileCache cache;
    private final ScratchFolder scratch;
    private final Map<String, FileCache.Copy> pinned = new HashMap<>();
    private final List<Path> folders = new ArrayList<>();

    CachedFiles(S3Storage storage, FileCache cache, ScratchFolder scratch) {
        this.storage = storage;
        this.cache = cache;
        this.scratch = scratch;
    }

    @Override
    public List<String> fetch(List<String> locations, Cancellation cancellation) {
        List<FileCache.Copy> missing = locations.stream()
                .filter(location -> location.startsWith(Bucket.SCHEME))
                .map(this::pin)
                .filter(copy -> !copy.isFilled())
                .toList();
        storage.sideBySide(missing, copy -> {
            cancellation.throwIfCancelled();
            cache.fill(copy, path -> storage.download(copy.location(), path));
        });
        return locations.stream()
                .map(location -> location.startsWith(Bucket.SCHEME)
                        ? pin(location).path().toString()
                        : location)
                .toList();
    }

    @Override
    public Path newFolder(String location) {
        Path folder = Folders.create(scratch.newName());
        folders.add(folder);
        return folder;
    }

    @Override
    public void store(Map<Path, String> files) {
        record Written(Path file, FileCache.Copy copy) {}
        List<Written> written = files.entrySet().stream()
                .map(file -> new Written(file.getKey(), pin(file.getValue())))
                .toList();
        storage.sideBySide(written, each -> {
            storage.upload(each.file(), each.copy().location());
            cache.fill(each.copy(), path -> move(each.file(), path));
        });
    }

    @Override
    public void close() {
        cache.unpin(pinned.values());
        pinned.clear();
        folders.forEach(Folders::deleteTree);
    }

    private FileCache.Copy pin(String location) {
        return pinned.computeIfAbsent(location, cache::pin);
    }

    private static void move(Path from, Path to) {
        try {
            Files.move(from, to);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
