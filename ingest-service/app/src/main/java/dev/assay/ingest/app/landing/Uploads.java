package dev.assay.ingest.app.landing;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.batches.Upload;
import dev.assay.api.batches.UploadLimit;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Sha256;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.ingest.bronze.BronzeTables;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.sealing.FileCipher;
import dev.assay.sealing.SealKey;
import dev.assay.storage.Storage;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Streams files into the lake, hashing them on the way, and keeps them until a batch takes them. */
@Singleton
public class Uploads {
    private static final Duration KEPT_FOR = Duration.ofDays(1);
    private static final Duration SPARED_FOR = Duration.ofMinutes(5);
    /** As long as the server waits for the next bytes of a body. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(30);

    private static final int BUFFER_BYTES = 1 << 20;
    private static final int SMALL_WRITES_BYTES = 1 << 16;

    private final KeyStore keys;

    private final UploadLimit limit;
    private final Jdbi jdbi;
    private final Clock clock;
    private final Storage storage;
    private final LandingFolder landing;

    Uploads(Jdbi jdbi, Clock clock, Storage storage, LandingFolder landing, ServiceConfig config, KeyStore keys) {
        this.keys = keys;
        this.limit = new UploadLimit(config.max().upload().asLongValue());
        this.jdbi = jdbi;
        this.clock = clock;
        this.storage = storage;
        this.landing = landing;
    }

    public UploadLimit limit() {
        return limit;
    }

    /** @param personal whether it is sealed as it comes, and so never stored in the clear */
    Upload receive(String name, boolean personal, InputStream body) {
        try {
            return write(name, personal, out -> {
                byte[] buffer = new byte[BUFFER_BYTES];
                for (int count; (count = body.readNBytes(buffer, 0, buffer.length)) > 0; ) {
                    out.write(buffer, 0, count);
                }
            });
        } catch (UncheckedIOException e) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED,
                    "The upload of " + name + " broke off (" + e.getMessage()
                            + "), so none of it was kept. Send it again.",
                    e);
        }
    }

    /** If the content fails or passes the limit, nothing is kept. */
    public Upload write(String name, ApiClient.Body content) {
        return write(name, false, content);
    }

    Upload write(String name, boolean personal, ApiClient.Body content) {
        String id = UUID.randomUUID() + (personal ? LandingFolder.SEALED : "");
        MessageDigest digest = Sha256.newDigest();
        AtomicLong bytes = new AtomicLong();
        try {
            Optional<SealKey> key = personal ? Optional.of(keys.newForFile(id)) : Optional.empty();
            storage.write(landing.upload(id), file -> {
                try (OutputStream stored = Files.newOutputStream(file);
                        OutputStream out = new BufferedOutputStream(
                                limited(
                                        name,
                                        key.map(own -> FileCipher.sealing(stored, own))
                                                .orElse(stored),
                                        digest,
                                        bytes),
                                SMALL_WRITES_BYTES)) {
                    content.writeTo(out);
                }
            });
        } catch (RuntimeException e) {
            destroyKey(id);
            throw e;
        }
        Upload upload = new Upload(id, name, bytes.get(), Sha256.hex(digest));
        jdbi.useHandle(
                handle -> handle.createUpdate("INSERT INTO uploads VALUES (:uploadId, :name, :bytes, :sha256, :now)")
                        .bindMethods(upload)
                        .bind("now", clock.instant())
                        .execute());
        return upload;
    }

    /** The upload is gone once the transaction commits; then {@link #discard} its file. */
    Upload take(Handle transaction, String id) {
        return transaction
                .select("DELETE FROM uploads WHERE upload_id = ? RETURNING name, bytes, sha256", id)
                .map((row, context) -> new Upload(id, row.getString(1), row.getLong(2), row.getString(3)))
                .findOne()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.NOT_FOUND,
                        "There is no upload " + id
                                + ": a batch has taken it, or it is a day old. Upload the file again."));
    }

    /** For an upload that is read and not kept, whatever becomes of the reading. */
    <T> T consume(String id, Path scratch, Function<BronzeTables.Original, T> reading) {
        Upload upload = jdbi.inTransaction(transaction -> take(transaction, id));
        Path copies = Folders.create(scratch.resolve("opened-" + UUID.randomUUID()));
        try {
            Path file = storage.readable(landing.upload(id), copies);
            if (id.endsWith(LandingFolder.SEALED)) {
                Path clear = copies.resolve("clear");
                FileCipher.open(file, clear, keys.ofFile(id).orElseThrow());
                file = clear;
            }
            return reading.apply(new BronzeTables.Original(upload.name(), file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Folders.deleteTree(copies);
            discard(id);
        }
    }

    /** For an upload that no batch is to take; nothing happens if one has. */
    public void drop(Upload upload) {
        drop(upload.uploadId());
    }

    void drop(String id) {
        // The id may be a caller's, so it names a file only if it was on record.
        if (jdbi.withHandle(handle -> handle.execute("DELETE FROM uploads WHERE upload_id = ?", id)) > 0) {
            discard(id);
        }
    }

    void discard(String takenId) {
        destroyKey(takenId);
        storage.delete(List.of(landing.upload(takenId)));
    }

    private void destroyKey(String id) {
        if (id.endsWith(LandingFolder.SEALED)) {
            keys.destroyOfFile(id);
        }
    }

    private OutputStream limited(String name, OutputStream out, MessageDigest digest, AtomicLong written) {
        return new DigestOutputStream(out, digest) {
            @Override
            public void write(byte[] bytes, int offset, int count) throws IOException {
                limit.check(name, written.addAndGet(count));
                super.write(bytes, offset, count);
            }
        };
    }

    /** For an erasure: nobody knows whom an upload holds. One that is just being loaded is spared. */
    public void dropUnclaimed() {
        dropOlderThan(SPARED_FOR);
    }

    @Scheduled(identity = "Removing unclaimed uploads", every = "1h", concurrentExecution = SKIP)
    void sweep() {
        dropOlderThan(KEPT_FOR);
    }

    /** A file without a row was cut off by a crash, unless some replica is still writing it. */
    private void dropOlderThan(Duration age) {
        Set<String> kept = jdbi.withHandle(handle -> {
            handle.execute(
                    "DELETE FROM uploads WHERE received_at < ?", clock.instant().minus(age));
            return handle.select("SELECT upload_id FROM uploads")
                    .mapTo(String.class)
                    .map(landing::upload)
                    .set();
        });
        Instant idleSince = clock.instant().minus(Collections.min(List.of(age, LONGEST_PAUSE)));
        storage.list(landing.uploads()).stream()
                .filter(file ->
                        !kept.contains(file.location()) && file.modified().isBefore(idleSince))
                .forEach(file ->
                        discard(file.location().substring(landing.uploads().length() + 1)));
    }
}
