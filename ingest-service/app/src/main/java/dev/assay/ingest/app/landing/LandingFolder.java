package dev.assay.ingest.app.landing;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Upload;
import dev.assay.core.Zone;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.storage.Storage;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The original files, unchanged, under {@code landing/DOMAIN/BATCH/DATASET/}. */
@Singleton
public class LandingFolder {
    private static final int LONGEST_NAME = 120;

    /** Ends the name of a sealed file, and so the id of a sealed upload. */
    static final String SEALED = ".sealed";

    private final Storage storage;
    private final String root;
    private final KeyStore keys;

    LandingFolder(Storage storage, KeyStore keys) {
        this.keys = keys;
        this.storage = storage;
        this.root = storage.root(Zone.LANDING) + "/";
    }

    String locate(Batch.Original original) {
        return root + original.path();
    }

    void delete(Batch batch) {
        batch.files().stream()
                .map(this::locate)
                .map(file -> file.substring(0, file.lastIndexOf('/')))
                .distinct()
                .forEach(storage::deleteFolder);
    }

    /** No domain's name starts with a dot. */
    String uploads() {
        return root + ".uploads";
    }

    String upload(String id) {
        return uploads() + "/" + id;
    }

    /** The uploads stay where they are until the ledger has the batch, so a crash in between loses nothing. */
    List<Batch.Original> keep(String domain, long batchId, String dataset, List<Upload> uploads) {
        String folder = domain + "/" + batchId + "/" + dataset;
        // Anything here is left from a landing that never reached the ledger.
        storage.deleteFolder(root + folder);
        List<Batch.Original> originals = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (Upload upload : uploads) {
            String name = safe(upload.name());
            while (!taken.add(name.toLowerCase(Locale.ROOT))) {
                name = (originals.size() + 1) + "-" + name;
            }
            Batch.Original original =
                    new Batch.Original(upload.name(), upload.bytes(), upload.sha256(), folder + "/" + name);
            String id = upload.uploadId();
            if (id.endsWith(SEALED)) {
                storage.copy(upload(id), locate(original) + SEALED);
                keys.moveOfFile(id, original.path());
            } else {
                storage.copy(upload(id), locate(original));
            }
            originals.add(original);
        }
        return originals;
    }

    private static String safe(String name) {
        // Else one file's name could be that of another's sealed copy.
        String plain = name.replaceAll("[^A-Za-z0-9._-]", "_").replaceAll("(?i)^\\.|\\.(?=sealed$)", "_");
        return plain.substring(Math.max(0, plain.length() - LONGEST_NAME));
    }
}
