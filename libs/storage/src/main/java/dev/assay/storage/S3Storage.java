package dev.assay.storage;

import dev.assay.core.AssayException;
import dev.assay.core.Daemons;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Zone;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.iceberg.io.FileIO;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** A lake with a bucket for each zone. */
public final class S3Storage implements Storage {
    private static final int TRANSFERS = 8;
    private static final long LARGEST_COPY_IN_S3 = 5L << 30;

    private final S3Settings settings;
    private final ScratchFolder scratch;
    private final Buckets buckets;
    private final FileCache cache;
    private final ExecutorService transfers = Executors.newFixedThreadPool(TRANSFERS, Daemons.named("s3-transfers"));

    /** @param temporary takes the cache, in a folder that goes when this is closed */
    public S3Storage(S3Settings settings, Path temporary) {
        ScratchFolder folder = new ScratchFolder(temporary);
        this.settings = settings;
        this.scratch = folder;
        this.cache = new FileCache(settings.cacheBytes(), () -> Path.of(folder.newName() + ".parquet"));
        this.buckets = new Buckets(settings.logins().entrySet().stream()
                .map(login -> Bucket.connect(settings, login.getKey(), login.getValue(), folder.path()))
                .toList());
    }

    /** Throws unless every bucket is there and can be listed. Iceberg would retry such a failure for minutes. */
    public S3Storage verified() {
        for (Bucket bucket : buckets.all()) {
            bucket.io()
                    .client()
                    .listObjectsV2(list -> list.bucket(bucket.name()).maxKeys(1));
        }
        return this;
    }

    @Override
    public String root(Zone zone) {
        return Bucket.SCHEME + settings.bucket(zone);
    }

    @Override
    public FileIO io() {
        return buckets;
    }

    @Override
    public LocalFiles localFiles() {
        return new CachedFiles(this, cache, scratch);
    }

    @Override
    public List<StoredFile> list(String folder) {
        List<StoredFile> files = new ArrayList<>();
        buckets.of(folder + "/")
                .io()
                .listPrefix(folder + "/")
                .forEach(file -> files.add(
                        new StoredFile(file.location(), file.size(), Instant.ofEpochMilli(file.createdAtMillis()))));
        // Some servers and tools list a key for each folder.
        files.removeIf(file -> file.location().endsWith("/"));
        return files;
    }

    @Override
    public boolean exists(String location) {
        return buckets.newInputFile(location).exists();
    }

    @Override
    public void write(String location, Writer writer) {
        Path file = scratch.newName();
        try {
            writer.writeTo(file);
            upload(file, location);
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        } finally {
            Folders.deleteTree(file);
        }
    }

    @Override
    public void copy(String from, String to) {
        Bucket source = buckets.of(from);
        Bucket target = buckets.of(to);
        if (buckets.newInputFile(from).getLength() > LARGEST_COPY_IN_S3) {
            write(to, file -> download(from, file));
            return;
        }
        target.io()
                .client()
                .copyObject(copy -> copy.sourceBucket(source.name())
                        .sourceKey(source.key(from))
                        .destinationBucket(target.name())
                        .destinationKey(target.key(to)));
    }

    @Override
    public Path readable(String location, Path folder) {
        Path copy = Folders.create(folder).resolve(UUID.randomUUID().toString());
        download(location, copy);
        return copy;
    }

    @Override
    public void delete(Collection<String> locations) {
        cache.drop(locations);
        // One by one: servers differ in the checksum that they want with a bulk delete, and Iceberg's hides the cause.
        sideBySide(locations, buckets::deleteFile);
    }

    @Override
    public void deleteFolder(String folder) {
        delete(list(folder).stream().map(StoredFile::location).toList());
    }

    @Override
    public List<String> idleCopies() {
        return cache.idle();
    }

    @Override
    public void dropCopies(Collection<String> locations) {
        cache.drop(locations);
    }

    @Override
    public void close() {
        transfers.shutdownNow();
        buckets.all().forEach(bucket -> bucket.io().close());
        scratch.close();
    }

    void download(String location, Path file) {
        Bucket bucket = buckets.of(location);
        try {
            bucket.io()
                    .client()
                    .getObject(
                            get -> get.bucket(bucket.name()).key(bucket.key(location)),
                            ResponseTransformer.toFile(file));
        } catch (NoSuchKeyException e) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED,
                    location + " is gone. If an erasure or the upkeep has just removed it, try again.",
                    e);
        }
    }

    void upload(Path file, String location) {
        try (OutputStream out = buckets.newOutputFile(location).createOrOverwrite()) {
            Files.copy(file, out);
        } catch (IOException e) {
            // Closing the stream has stored whatever it had been given.
            buckets.deleteFile(location);
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for all that have begun, even after a failure, so that none outlives its job. */
    <T> void sideBySide(Collection<T> items, Consumer<T> transfer) {
        AtomicBoolean failed = new AtomicBoolean();
        CompletableFuture<?>[] all = items.stream()
                .map(item -> CompletableFuture.runAsync(
                        () -> {
                            try {
                                if (!failed.get()) {
                                    transfer.accept(item);
                                }
                            } catch (RuntimeException e) {
                                failed.set(true);
                                throw e;
                            }
                        },
                        transfers))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(all).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
