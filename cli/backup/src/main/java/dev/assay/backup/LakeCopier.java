package dev.assay.backup;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import dev.assay.core.Zone;
import dev.assay.storage.Storage;
import dev.assay.storage.StoredFile;
import dev.assay.tables.CatalogEntry;
import dev.assay.tables.LakeImage;
import dev.assay.tables.LakePath;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NotFoundException;

/**
 * Brings into a backup the files that a snapshot of the database names. Nothing stops the services from deleting one
 * meanwhile; then a later snapshot no longer names it. One that it still names is lost.
 */
final class LakeCopier {
    private static final String SEALED = ".sealed";

    private final Storage lake;
    private final BackupFolder folder;
    /** What the folder has, by its name there. A table's file never changes, and an original's name has its version. */
    private final Map<String, Contents.Item> held = new ConcurrentHashMap<>();

    private final Set<Contents.Item> copied = ConcurrentHashMap.newKeySet();
    private final Map<CatalogEntry, Set<LakePath>> walked = new HashMap<>();
    private Set<LakePath> missedBefore = Set.of();
    private Set<LakePath> missed = ConcurrentHashMap.newKeySet();

    /** @param lost the tables that lack a file of rows in the lake itself */
    record Copy(List<Contents.Item> tables, List<Contents.Original> originals, Set<TableName> lost) {}

    LakeCopier(Storage lake, BackupFolder folder, List<Contents.Item> earlier) {
        this.lake = lake;
        this.folder = folder;
        earlier.stream().filter(folder::has).forEach(item -> held.put(item.file(), item));
    }

    boolean hasCopied(Contents.Item item) {
        return copied.contains(item);
    }

    /** Empty if a file has gone that was not known to be missing before the snapshot was taken. */
    Optional<Copy> copy(List<CatalogEntry> catalog, List<DatabaseSnapshot.Original> originals) {
        missedBefore = missed;
        missed = ConcurrentHashMap.newKeySet();
        // First, since they are the soonest to go.
        SideBySide.forEach(catalog, entry -> fetch(entry.pathOf(entry.metadataFile())));
        Map<LakePath, TableName> files = filesOf(catalog);
        SideBySide.forEach(files.keySet(), this::fetch);
        List<Contents.Original> landed = copy(originals);
        if (!missedBefore.containsAll(missed)) {
            return Optional.empty();
        }
        return Optional.of(new Copy(
                files.keySet().stream()
                        .flatMap(path -> Stream.ofNullable(held.get(nameOf(path))))
                        .sorted(Comparator.comparing(Contents.Item::file))
                        .toList(),
                landed,
                missed.stream()
                        .flatMap(path -> Stream.ofNullable(files.get(path)))
                        .collect(Collectors.toCollection(TreeSet::new))));
    }

    private Map<LakePath, TableName> filesOf(List<CatalogEntry> catalog) {
        AtomicReference<LakePath> reading = new AtomicReference<>();
        LakeImage image = new LakeImage(
                catalog,
                path -> {
                    reading.set(path);
                    fetch(path);
                    return folder.resolve(nameOf(path));
                },
                damage -> refuseUnlessJustGone(Objects.requireNonNull(reading.get()), damage));
        Map<LakePath, TableName> files = new HashMap<>();
        for (CatalogEntry root : image.roots()) {
            Set<LakePath> own = walked.containsKey(root)
                    ? walked.get(root)
                    : image.filesOf(root).keySet();
            if (missed.isEmpty()) {
                walked.put(root, own);
            }
            own.forEach(path -> files.put(path, root.table()));
        }
        return files;
    }

    /** Without a file of metadata the backup would lack all that it names, and drop the earlier copies of those. */
    private void refuseUnlessJustGone(LakePath path, RuntimeException damage) {
        if (damage instanceof AssayException failure) {
            throw failure;
        }
        if (!missed.contains(path) || missedBefore.contains(path)) {
            throw new AssayException(
                    ErrorCode.TABLE_DAMAGED,
                    "%s is %s, so its table's files cannot be told. Check that the settings name the right lake; if they do, put that file back, or remove its table with --purge."
                            .formatted(path.in(lake), missed.contains(path) ? "missing" : "damaged"),
                    damage);
        }
    }

    private List<Contents.Original> copy(List<DatabaseSnapshot.Original> originals) {
        // Retention leaves no record of having deleted one, so an earlier copy must not simply be kept.
        Set<String> there = lake.list(lake.root(Zone.LANDING)).stream()
                .map(StoredFile::location)
                .collect(Collectors.toSet());
        Map<String, Contents.Original> kept = new ConcurrentSkipListMap<>();
        SideBySide.forEach(originals, original -> {
            LakePath path =
                    new LakePath(Zone.LANDING, original.path() + (original.key().isPresent() ? SEALED : ""));
            // After a restore, another batch may have the same id.
            String name = nameOf(path) + "@"
                    + Sha256.of(original.sha256() + original.key().orElse("")).substring(0, 12);
            if (original.key().isEmpty() && !there.contains(path.in(lake))) {
                missed.add(path);
            } else {
                fetch(path, name).ifPresent(item -> kept.put(name, new Contents.Original(path.path(), item)));
            }
        });
        return List.copyOf(kept.values());
    }

    private void fetch(LakePath path) {
        fetch(path, nameOf(path));
    }

    private Optional<Contents.Item> fetch(LakePath path, String name) {
        if (!held.containsKey(name)) {
            try (InputStream in = lake.io().newInputFile(path.in(lake)).newStream()) {
                Contents.Item item = folder.store(name, in);
                held.put(name, item);
                copied.add(item);
            } catch (NotFoundException gone) {
                // Iceberg says the same of a file that this user may not read.
                if (lake.exists(path.in(lake))) {
                    throw failed(path, gone);
                }
                folder.resolve(name).toFile().delete();
                missed.add(path);
            } catch (IOException | UncheckedIOException e) {
                throw failed(path, e);
            }
        }
        return Optional.ofNullable(held.get(name));
    }

    private AssayException failed(LakePath path, Exception cause) {
        return new AssayException(
                ErrorCode.STACK_FAILED,
                "%s could not be copied to %s: %s. Check permissions and free space."
                        .formatted(path.in(lake), folder.root(), Objects.requireNonNullElse(cause.getCause(), cause)),
                cause);
    }

    private static String nameOf(LakePath path) {
        return BackupFolder.LAKE + "/" + path;
    }
}
