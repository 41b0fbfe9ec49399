package dev.assay.ingest.app.landing;

import dev.assay.api.batches.Batch;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.engine.EngineSettings;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.kit.database.AdvisoryLocks;
import dev.assay.sealing.FileCipher;
import dev.assay.sealing.Mentions;
import dev.assay.sealing.SealKey;
import dev.assay.storage.Storage;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** The landed files of datasets with personal data: each is kept as {@code NAME.sealed}, under a key of its own. */
@Singleton
public class Originals {
    private final LandingFolder folder;
    private final Storage storage;
    private final KeyStore keys;
    private final Jdbi jdbi;
    private final Path scratch;

    Originals(LandingFolder folder, Storage storage, KeyStore keys, Jdbi jdbi, EngineSettings settings) {
        this.folder = folder;
        this.storage = storage;
        this.keys = keys;
        this.jdbi = jdbi;
        this.scratch = settings.scratch();
    }

    /** Does nothing for a file that is sealed or gone. Its key commits after its sealed copy is whole, and proves that. */
    public void seal(Batch.Original original) {
        String plain = folder.locate(original);
        if (!storage.exists(plain)) {
            return;
        }
        jdbi.useTransaction(transaction -> {
            lock(transaction, original);
            if (storage.exists(plain)
                    && !(keys.ofFile(original.path()).isPresent() && storage.exists(sealed(original)))) {
                SealKey key = keys.newForFile(original.path());
                Path fetched = scratch.resolve("sealing-" + UUID.randomUUID());
                try {
                    storage.write(
                            sealed(original), file -> FileCipher.seal(storage.readable(plain, fetched), file, key));
                } finally {
                    Folders.deleteTree(fetched);
                }
            }
        });
        storage.delete(List.of(plain));
    }

    /** @param copies takes the file if it must be fetched or opened */
    public Path readable(Batch.Original original, Path copies) {
        if (storage.exists(folder.locate(original))) {
            return storage.readable(folder.locate(original), copies);
        }
        SealKey key = keys.ofFile(original.path())
                .orElseThrow(
                        () -> new AssayException(
                                ErrorCode.NOT_FOUND,
                                "The original of " + original.name()
                                        + " is gone, by an erasure or by retention, and cannot be read again. Load it anew with --replaces and its batch's id."));
        try {
            Path copy = Files.createTempFile(Folders.create(copies), "original-", "");
            FileCipher.open(storage.readable(sealed(original), copies), copy, key);
            return copy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * For a batch that cannot be read as a table.
     *
     * @param opaque the answer for a file that is no text, such as a broken archive
     */
    public boolean mention(Batch batch, Mentions mentions, boolean opaque) {
        Path copies = scratch.resolve("opened-" + UUID.randomUUID());
        try {
            return kept(batch) > 0
                    && batch.files().stream()
                            .anyMatch(file ->
                                    mentions.areInFile(readable(file, copies)).orElse(opaque));
        } catch (AssayException e) {
            // What is left of a batch that was destroyed half-way.
            if (e.code() == ErrorCode.NOT_FOUND) {
                return true;
            }
            throw e;
        } finally {
            Folders.deleteTree(copies);
        }
    }

    public long kept(Batch batch) {
        return batch.files().stream()
                .filter(file -> storage.exists(folder.locate(file)) || storage.exists(sealed(file)))
                .count();
    }

    /** The key goes first, so that a copy in a backup of the lake is of no use either. Returns how many there were. */
    public long destroy(Batch batch) {
        long kept = kept(batch);
        batch.files().forEach(file -> keys.destroyOfFile(file.path()));
        jdbi.useTransaction(transaction -> {
            // Whoever was sealing one has made it a new key.
            batch.files().forEach(file -> {
                lock(transaction, file);
                keys.destroyOfFile(file.path());
            });
            folder.delete(batch);
        });
        return kept;
    }

    /** Until the transaction ends, no other thread or replica seals or destroys this batch's files. */
    private static void lock(Handle transaction, Batch.Original original) {
        AdvisoryLocks.holdFor(
                transaction,
                "originals " + original.path().substring(0, original.path().lastIndexOf('/')));
    }

    private String sealed(Batch.Original original) {
        return folder.locate(original) + LandingFolder.SEALED;
    }
}
