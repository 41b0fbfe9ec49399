package dev.assay.backup;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.stack.Administration;
import dev.assay.storage.Storage;
import dev.assay.tables.CatalogEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes a folder hold the database and the lake as they were at one moment, while the services go on. */
public record Backup(Administration postgres, Storage lake, Consumer<String> progress) {
    private static final int ROUNDS = 20;
    private static final String UNDEFINED_TABLE = "42P01";

    /**
     * @param copied how many of the files were not in the folder before
     * @param lost the tables that lack a file, in the lake and so in the backup
     */
    public record Taken(
            String folder,
            Instant takenAt,
            int tables,
            int files,
            long bytes,
            int copied,
            long copiedBytes,
            boolean needsMasterKey,
            List<TableName> lost) {}

    public Taken into(Path path, Map<String, String> secrets) throws IOException {
        try (BackupFolder folder = BackupFolder.forWriting(path)) {
            Optional<Contents> earlier = folder.contents();
            LakeCopier copier =
                    new LakeCopier(lake, folder, earlier.map(Contents::items).orElse(List.of()));
            Administration.Client dump = copyMost(copier, folder, earlier);
            for (int round = 0; round < ROUNDS; round++) {
                try (DatabaseSnapshot snapshot = DatabaseSnapshot.take(postgres, true)) {
                    List<CatalogEntry> catalog = snapshot.catalog();
                    Optional<LakeCopier.Copy> copy = copier.copy(catalog, snapshot.originals());
                    if (copy.isPresent()) {
                        Contents contents = contents(snapshot, dump, folder, copy.get(), secrets);
                        folder.commit(contents, snapshot.erasures());
                        return report(folder, contents, catalog, copier, copy.get());
                    }
                } catch (SQLException e) {
                    // A copy of gold may be dropped just before it is locked.
                    if (!UNDEFINED_TABLE.equals(e.getSQLState()) || round == ROUNDS - 1) {
                        throw e;
                    }
                }
            }
            throw new AssayException(
                    ErrorCode.INTERRUPTED,
                    "Files were deleted faster than they could be copied, as by a long erasure or upkeep. Try again when that has ended.");
        } catch (SQLException e) {
            throw Sql.failed(postgres, e);
        }
    }

    /** With no transaction open, since the first time it may take hours. */
    private Administration.Client copyMost(LakeCopier copier, BackupFolder folder, Optional<Contents> earlier)
            throws SQLException {
        List<CatalogEntry> catalog;
        List<DatabaseSnapshot.Original> originals;
        int major;
        try (DatabaseSnapshot snapshot = DatabaseSnapshot.take(postgres, false)) {
            if (earlier.isPresent() && !earlier.get().installation().equals(snapshot.installation())) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        folder.root()
                                + " holds another installation's backup, which this one would replace. Name another folder.");
            }
            if (earlier.isPresent() && !earlier.get().timeline().equals(snapshot.timeline())) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        "A restore lies between this stack and the backup in " + folder.root()
                                + ", which may have loads and erasures that the stack lacks. Name a new folder.");
            }
            catalog = snapshot.catalog();
            originals = snapshot.originals();
            major = snapshot.majorVersion();
        }
        Lakes.requireTablesIn(lake, catalog);
        Administration.Client dump = postgres.client("pg_dump", major);
        progress.accept("Copying the lake");
        copier.copy(catalog, originals);
        return dump;
    }

    private Contents contents(
            DatabaseSnapshot snapshot,
            Administration.Client dump,
            BackupFolder folder,
            LakeCopier.Copy copy,
            Map<String, String> secrets)
            throws SQLException, IOException {
        progress.accept("Dumping the database");
        return new Contents(
                snapshot.time(),
                snapshot.installation(),
                snapshot.timeline(),
                snapshot.majorVersion(),
                snapshot.roles(),
                snapshot.masterKeys(),
                snapshot.hasPeople(),
                secrets,
                dump(snapshot, dump, folder, "--schema=catalog|access"),
                dump(snapshot, dump, folder, "--exclude-schema=catalog|access"),
                copy.tables(),
                copy.originals());
    }

    private static Contents.Item dump(
            DatabaseSnapshot snapshot, Administration.Client dump, BackupFolder folder, String schemas)
            throws SQLException, IOException {
        String name = folder.newDump();
        Path file = folder.create(name);
        try {
            dump.run(
                    "--dbname=" + Administration.DATABASE,
                    "--format=custom",
                    "--snapshot=" + snapshot.export(),
                    schemas,
                    // Behind a migration that waits for the snapshot's own locks, it would wait for ever.
                    "--lock-wait-timeout=20s",
                    // Their files are not kept, and nobody was told that they had landed.
                    "--exclude-table-data=assay_ingest.uploads",
                    "--file=" + file);
        } catch (AssayException failure) {
            Files.delete(file);
            // It throws if the cause is that PostgreSQL has gone.
            snapshot.time();
            throw failure;
        }
        Folders.makeDurable(file);
        return folder.describe(name);
    }

    private static Taken report(
            BackupFolder folder,
            Contents contents,
            List<CatalogEntry> catalog,
            LakeCopier copier,
            LakeCopier.Copy copy) {
        List<Contents.Item> all = contents.items();
        List<Contents.Item> copied = all.stream()
                .filter(item ->
                        item.equals(contents.shared()) || item.equals(contents.database()) || copier.hasCopied(item))
                .toList();
        return new Taken(
                folder.root().toString(),
                contents.takenAt(),
                catalog.size(),
                all.size(),
                all.stream().mapToLong(Contents.Item::bytes).sum(),
                copied.size(),
                copied.stream().mapToLong(Contents.Item::bytes).sum(),
                !contents.masterKeys().isEmpty(),
                List.copyOf(copy.lost()));
    }
}
