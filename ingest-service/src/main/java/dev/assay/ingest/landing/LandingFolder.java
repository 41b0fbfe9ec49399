package dev.assay.ingest.landing;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Upload;
import dev.assay.core.Folders;
import dev.assay.kit.ServiceConfig;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The original files, unchanged, under {@code landing/DOMAIN/BATCH/DATASET/}. */
@Singleton
public class LandingFolder {
    private static final int LONGEST_NAME = 120;

    private final Path root;

    LandingFolder(ServiceConfig config) {
        this.root = config.lakeRoot().resolve("landing");
    }

    public Path locate(Batch.Original original) {
        return root.resolve(original.path());
    }

    public void delete(Batch batch) {
        batch.files()
                .forEach(file -> Folders.deleteTree(locate(file).resolve("..").normalize()));
    }

    /** No domain's name starts with a dot. */
    Path uploads() {
        return Folders.create(root.resolve(".uploads"));
    }

    /** The uploads stay where they are until the ledger has the batch, so a crash in between loses nothing. */
    List<Batch.Original> keep(String domain, long batchId, String dataset, List<Upload> uploads) {
        String folder = domain + "/" + batchId + "/" + dataset;
        // Anything here is left from a landing that never reached the ledger.
        Folders.deleteTree(root.resolve(folder));
        Folders.create(root.resolve(folder));
        List<Batch.Original> originals = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (Upload upload : uploads) {
            String name = safe(upload.name());
            while (!taken.add(name.toLowerCase(Locale.ROOT))) {
                name = (originals.size() + 1) + "-" + name;
            }
            Batch.Original original =
                    new Batch.Original(upload.name(), upload.bytes(), upload.sha256(), folder + "/" + name);
            link(uploads().resolve(upload.uploadId()), locate(original));
            originals.add(original);
        }
        return originals;
    }

    private static String safe(String name) {
        String plain = name.replaceAll("[^A-Za-z0-9._-]", "_").replaceFirst("^\\.", "_");
        return plain.substring(Math.max(0, plain.length() - LONGEST_NAME));
    }

    private static void link(Path upload, Path original) {
        try {
            try {
                Files.createLink(original, upload);
            } catch (FileSystemException | UnsupportedOperationException noLinks) {
                Files.copy(upload, original);
            }
            Folders.makeDurable(original);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
