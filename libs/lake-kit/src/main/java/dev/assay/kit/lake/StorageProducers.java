package dev.assay.kit.lake;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Labelled;
import dev.assay.core.Zone;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.storage.FolderStorage;
import dev.assay.storage.S3Settings;
import dev.assay.storage.S3Storage;
import dev.assay.storage.Storage;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.Set;
import org.jdbi.v3.core.Jdbi;

/** Chooses between the folder and S3, where a service opens only its own zones. */
@Singleton
public class StorageProducers {

    @Produces
    @Singleton
    Storage storage(ServiceConfig config, Jdbi jdbi) {
        Set<Zone> zones = Zone.readBy(config.service());
        Storage storage = S3Settings.read(System.getenv(), zones)
                .<Storage>map(
                        settings -> new S3Storage(settings, Path.of(System.getProperty("java.io.tmpdir"))).verified())
                .or(() -> config.lakeRoot().map(FolderStorage::new))
                .orElseThrow(() -> new AssayException(
                        ErrorCode.SETTING_INVALID,
                        "Set ASSAY_LAKE_ROOT to the lake's folder, or " + S3Settings.ENDPOINT + " for S3."));
        if (!zones.isEmpty()) {
            requireTablesIn(storage, jdbi);
        }
        return storage;
    }

    void close(@Disposes Storage storage) {
        storage.close();
    }

    /** A forgotten or mistyped variable must not start a second lake under the catalog of the first. */
    private static void requireTablesIn(Storage storage, Jdbi jdbi) {
        record Sample(String layer, String file) {}
        jdbi.useHandle(handle -> handle.select(
                        "SELECT table_namespace, min(metadata_location) FROM catalog.iceberg_tables GROUP BY 1")
                .map((row, context) -> new Sample(row.getString(1), row.getString(2)))
                .forEach(sample -> Labelled.find(Zone.class, sample.layer())
                        .map(storage::root)
                        // Two paths may be one folder.
                        .filter(root -> root.startsWith("s3:") || sample.file().startsWith("s3:"))
                        .filter(root -> !sample.file().startsWith(root + "/"))
                        .ifPresent(root -> {
                            throw new AssayException(
                                    ErrorCode.SETTING_INVALID,
                                    "The settings put %s in %s, but the database knows %s. Set the ASSAY_S3_* variables as they were. To move the lake, use `assay backup` and `assay restore`."
                                            .formatted(sample.layer(), root, sample.file()));
                        })));
    }
}
