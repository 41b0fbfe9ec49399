package dev.assay.backup;

import dev.assay.api.privacy.ErasureList;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Zone;
import dev.assay.sealing.SealKey;
import dev.assay.stack.Administration;
import dev.assay.storage.Storage;
import dev.assay.stored.ErasureFormats;
import dev.assay.tables.LakePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import org.postgresql.PGConnection;

/** Fills an empty database and an empty lake from a backup, wherever they are. */
public final class Restore implements AutoCloseable {
    /** The database has this name until all is there, so no service can start on half of it. */
    private static final String DRAFT = "assay_restoring";

    private final BackupFolder folder;
    private final Contents contents;
    private final Consumer<String> progress;

    private Restore(BackupFolder folder, Contents contents, Consumer<String> progress) {
        this.folder = folder;
        this.contents = contents;
        this.progress = progress;
    }

    public static Restore from(Path path, Consumer<String> progress) throws IOException {
        BackupFolder folder = BackupFolder.forReading(path);
        try {
            return new Restore(folder, folder.contents().orElseThrow(), progress);
        } catch (IOException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    /** A backup's folder stands for the list that it holds. */
    public static Path erasuresIn(Path path) {
        return Files.isDirectory(path) ? path.resolve(BackupFolder.ERASURES) : path;
    }

    public Instant takenAt() {
        return contents.takenAt();
    }

    public String installation() {
        return contents.installation();
    }

    public boolean holdsPeople() {
        return contents.people();
    }

    public Map<String, String> secrets() {
        return contents.secrets();
    }

    /** The ids of the master keys that it needs and that these lines lack. */
    public List<String> masterKeysNotIn(String lines) {
        List<String> given = lines.lines().map(SealKey::idOfMaster).toList();
        return contents.masterKeys().stream().filter(id -> !given.contains(id)).toList();
    }

    /** Reads every file. */
    public void requireWhole() {
        progress.accept("Checking the backup of " + takenAt());
        Set<String> damaged = new ConcurrentSkipListSet<>();
        SideBySide.forEach(contents.items(), item -> {
            if (!folder.hasWhole(item)) {
                damaged.add(item.file());
            }
        });
        if (!damaged.isEmpty()) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    "%d of the files in %s are missing or damaged, such as %s. Nothing was changed. Put them back from a copy of the backup, or restore another."
                            .formatted(
                                    damaged.size(),
                                    folder.root(),
                                    damaged.iterator().next()));
        }
    }

    /**
     * After a failure it may be repeated. Gives the number of tables.
     *
     * @param later the erasures that ingest-service is to replay as soon as it starts
     */
    public int into(Administration postgres, Storage lake, Optional<ErasureList> later) throws IOException {
        Administration.Client load = postgres.client("pg_restore", contents.postgres());
        int tables;
        try (Connection server = postgres.connectToServer()) {
            requireEmpty(postgres, server, lake);
            postgres.provision();
            createRoles(server);
            Sql.run(server, "DROP DATABASE IF EXISTS " + DRAFT);
            Sql.run(server, "CREATE DATABASE " + DRAFT + " TEMPLATE template0 ENCODING 'UTF8'");
            progress.accept("Restoring the database");
            // In turns, since a trigger or a view in either may name something in the other.
            for (String section : List.of("--section=pre-data", "--section=data", "--section=post-data")) {
                load.run("--dbname=" + DRAFT, "--exit-on-error", section, "--no-owner", fileOf(contents.shared()));
                new OwnedObjects(load, DRAFT, fileOf(contents.database()), progress).restore(section);
            }
            progress.accept("Restoring the lake");
            try (Connection draft = postgres.connect(DRAFT)) {
                DatabaseSnapshot.beginTimeline(draft);
                Sql.run(draft, "ANALYZE");
                tables = Lakes.relocate(draft, folder.resolve(BackupFolder.LAKE), lake);
            }
            restoreLanding(lake, later);
            Sql.run(server, "DROP DATABASE " + Administration.DATABASE);
            Sql.run(server, "ALTER DATABASE " + DRAFT + " RENAME TO " + Administration.DATABASE);
        } catch (SQLException e) {
            throw Sql.failed(postgres, e);
        }
        postgres.provision();
        return tables;
    }

    private String fileOf(Contents.Item item) {
        return folder.resolve(item.file()).toString();
    }

    private void requireEmpty(Administration postgres, Connection server, Storage lake) throws SQLException {
        List<String> databases = Sql.texts(server, "SELECT datname FROM pg_database");
        if (databases.contains(Administration.DATABASE)) {
            try (Connection database = postgres.connect(Administration.DATABASE)) {
                if (Sql.isInUse(database)) {
                    throw new AssayException(
                            ErrorCode.SETTING_INVALID,
                            postgres.url()
                                    + " is in use, and a restore replaces nothing. Use another server, or drop that database first.");
                }
            }
        }
        // What is in the lake is then from an attempt that failed.
        for (Zone zone : databases.contains(DRAFT) ? new Zone[0] : Zone.values()) {
            if (!lake.list(lake.root(zone)).isEmpty()) {
                throw new AssayException(
                        ErrorCode.SETTING_INVALID,
                        lake.root(zone)
                                + " is not empty, and a restore replaces nothing. Name another place for the lake, or empty that one.");
            }
        }
    }

    /** Roles are the server's, so no dump has them. The users' own get no login. */
    private void createRoles(Connection server) throws SQLException {
        List<String> there = Sql.texts(server, "SELECT rolname FROM pg_roles");
        for (String role : contents.roles()) {
            if (!there.contains(role)) {
                String name = server.unwrap(PGConnection.class).escapeIdentifier(role);
                Sql.run(server, "CREATE ROLE " + name + "; GRANT " + name + " TO CURRENT_USER");
                progress.accept("The role " + name + " has its rights again, but no login: give it one.");
            }
        }
    }

    private void restoreLanding(Storage lake, Optional<ErasureList> later) {
        SideBySide.forEach(
                contents.originals(),
                original -> lake.write(
                        new LakePath(Zone.LANDING, original.path()).in(lake),
                        Storage.Writer.copying(folder.resolve(original.copy().file()))));
        later.ifPresent(list -> lake.write(
                new LakePath(Zone.LANDING, ErasureList.LEFT_BY_RESTORE).in(lake),
                file -> Files.writeString(file, ErasureFormats.LIST.write(list))));
    }

    @Override
    public void close() throws IOException {
        folder.close();
    }
}
