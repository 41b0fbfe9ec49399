package dev.assay.ingest.landing;

import dev.assay.api.batches.Batch;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.ingest.keys.KeyStore;
import dev.assay.lakehouse.sealing.FileCipher;
import dev.assay.lakehouse.sealing.SealKey;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The landed files of datasets with personal data: each is kept as {@code NAME.sealed}, under a key of its own. */
@Singleton
public class Originals {
    private final LandingFolder folder;
    private final KeyStore keys;

    Originals(LandingFolder folder, KeyStore keys) {
        this.folder = folder;
        this.keys = keys;
    }

    /** Does nothing for a file that is sealed or gone. */
    public synchronized void seal(Batch.Original original) {
        Path plain = folder.locate(original);
        if (Files.exists(plain)) {
            try {
                FileCipher.seal(plain, sealed(original), keys.newForFile(original.path()));
                Folders.makeDurable(sealed(original));
                Files.delete(plain);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** @param scratch takes the opened copy of a sealed one */
    public Path readable(Batch.Original original, Path scratch) {
        if (Files.exists(folder.locate(original))) {
            return folder.locate(original);
        }
        SealKey key = keys.ofFile(original.path())
                .orElseThrow(
                        () -> new AssayException(
                                ErrorCode.NOT_FOUND,
                                "The original of " + original.name()
                                        + " is gone, by an erasure or by retention, and cannot be read again. Load it anew with --again."));
        try {
            Path copy = Files.createTempFile(Folders.create(scratch), "original-", "");
            FileCipher.open(sealed(original), copy, key);
            return copy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long kept(Batch batch) {
        return batch.files().stream()
                .filter(file -> Files.exists(folder.locate(file)) || Files.exists(sealed(file)))
                .count();
    }

    /** The key goes first, so that a copy in a backup of the lake is of no use either. Returns how many there were. */
    public long destroy(Batch batch) {
        long kept = kept(batch);
        batch.files().forEach(file -> keys.destroyOfFile(file.path()));
        folder.delete(batch);
        return kept;
    }

    private Path sealed(Batch.Original original) {
        return Path.of(folder.locate(original) + ".sealed");
    }
}
