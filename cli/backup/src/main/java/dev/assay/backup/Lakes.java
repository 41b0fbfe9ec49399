package dev.assay.backup;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Zone;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Rewriter;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.stack.Administration;
import dev.assay.storage.FolderStorage;
import dev.assay.storage.S3Settings;
import dev.assay.storage.S3Storage;
import dev.assay.storage.Storage;
import dev.assay.tables.CatalogEntry;
import dev.assay.tables.Relocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Opens a whole lake, and relocates its tables. */
public final class Lakes {
    private Lakes() {}

    /** On S3 if the variables say so, with keys that reach every bucket. */
    public static Storage open(Map<String, String> variables, Supplier<Path> folder) {
        return S3Settings.read(variables, EnumSet.allOf(Zone.class))
                .<Storage>map(
                        settings -> new S3Storage(settings, Path.of(System.getProperty("java.io.tmpdir"))).verified())
                .orElseGet(() -> new FolderStorage(folder.get()));
    }

    /** Makes the tables in that folder, which has been moved, name their files by its path. Gives how many there are. */
    public static int follow(Administration postgres, Path lake) throws IOException {
        try (Connection database = postgres.connect(Administration.DATABASE)) {
            Storage storage = new FolderStorage(lake);
            requireTablesIn(storage, CatalogEntry.all(database));
            return relocate(database, lake, storage);
        } catch (SQLException e) {
            throw Sql.failed(postgres, e);
        }
    }

    /** The catalog changes last, and in one transaction. */
    static int relocate(Connection database, Path source, Storage target) throws SQLException, IOException {
        Path scratch = Files.createTempDirectory("assay-");
        try {
            Engine engine = new DuckDbEngine(new EngineSettings(scratch, "2GB"));
            List<CatalogEntry> moved = new Relocation(source, target, Rewriter.relocating(engine), scratch)
                    .relocate(CatalogEntry.all(database));
            database.setAutoCommit(false);
            for (CatalogEntry entry : moved) {
                entry.save(database);
            }
            database.commit();
            return moved.size();
        } finally {
            Folders.deleteTree(scratch);
        }
    }

    /** Two paths may be one folder, but a bucket has one name. */
    static void requireTablesIn(Storage lake, List<CatalogEntry> catalog) {
        for (CatalogEntry entry : catalog) {
            String expected = entry.pathOf(entry.metadataFile()).in(lake);
            if ((expected.startsWith("s3:") || entry.metadataFile().startsWith("s3:"))
                    && !expected.equals(entry.metadataFile())) {
                throw new AssayException(
                        ErrorCode.SETTING_INVALID,
                        "The settings put %s in %s, but the database knows %s. Set the ASSAY_S3_* variables as the services have them."
                                .formatted(
                                        entry.table(),
                                        lake.root(Zone.of(entry.table().layer())),
                                        entry.metadataFile()));
            }
        }
    }
}
