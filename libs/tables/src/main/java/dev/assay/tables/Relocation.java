package dev.assay.tables;

import dev.assay.core.Folders;
import dev.assay.storage.LocalFileIO;
import dev.assay.storage.Storage;
import dev.assay.tables.ReachableFiles.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;

/**
 * Puts tables at another place with all their versions, under the same ids. Iceberg names every file by its whole
 * location, so all but the data files are written anew. Nothing else may use either lake meanwhile. It can be repeated
 * after a crash, also where the files are changed in place.
 */
public final class Relocation {
    private final Path source;
    private final Storage target;
    private final Deletes deletes;
    private final Path scratch;
    private final Set<LakePath> done = new HashSet<>();
    private final Map<String, RelocatedMetadata.Rewritten> rewritten = new HashMap<>();

    /** The engine's part. */
    @FunctionalInterface
    public interface Deletes {
        /** Fills the folder with the same position deletes, of the table at that location. False if they cannot be read. */
        boolean relocate(Path file, Schema schema, long rows, String table, Path folder);
    }

    /** @param source laid out as a lake's folder, which may be the target's own */
    public Relocation(Path source, Storage target, Deletes deletes, Path scratch) {
        this.source = source;
        this.target = target;
        this.deletes = deletes;
        this.scratch = scratch;
    }

    /** Gives the entries as they are to be saved. A file that is lost or damaged stays so, for {@code verify} to name. */
    public List<CatalogEntry> relocate(List<CatalogEntry> catalog) throws IOException {
        LakeImage image = new LakeImage(catalog, path -> path.under(source), damage -> {});
        for (CatalogEntry root : image.roots()) {
            List<Map.Entry<LakePath, Kind>> files = image.filesOf(root).entrySet().stream()
                    .sorted(Map.Entry.comparingByValue())
                    .toList();
            for (Map.Entry<LakePath, Kind> file : files) {
                if (done.add(file.getKey()) && !Files.notExists(file.getKey().under(source))) {
                    relocate(root, file.getKey(), file.getValue());
                }
            }
        }
        return catalog.stream()
                .map(entry -> new CatalogEntry(
                        entry.catalog(),
                        entry.table(),
                        entry.pathOf(entry.metadataFile()).in(target)))
                .toList();
    }

    private void relocate(CatalogEntry table, LakePath path, Kind kind) throws IOException {
        Path file = path.under(source);
        RelocatedMetadata metadata = new RelocatedMetadata(table, target, rewritten);
        Optional<byte[]> content = switch (kind) {
            case DATA, POSITION_DELETES -> Optional.empty();
            case MANIFEST -> metadata.manifest(Files.readAllBytes(file));
            case MANIFEST_LIST -> metadata.manifestList(Files.readAllBytes(file));
            case METADATA -> metadata.table(Files.readAllBytes(file));
        };
        if (content.isPresent()) {
            put(path, written -> Files.write(written, content.get()));
            rewritten.put(path.in(target), new RelocatedMetadata.Rewritten(content.get().length, null));
        } else if ((kind != Kind.POSITION_DELETES || !relocateDeletes(path, metadata.location())) && !isInPlace(path)) {
            put(path, Storage.Writer.copying(file));
        }
    }

    private boolean relocateDeletes(LakePath path, String table) throws IOException {
        FileMetrics stored;
        try {
            stored = footer(path.under(source));
        } catch (RuntimeException damage) {
            return false;
        }
        Path folder = Files.createTempDirectory(scratch, "deletes-");
        try {
            if (!deletes.relocate(
                    path.under(source), stored.schema(), stored.ofPositions().recordCount(), table, folder)) {
                return false;
            }
            Path file = Folders.children(folder).get(0);
            put(path, Storage.Writer.copying(file));
            rewritten.put(
                    path.in(target),
                    new RelocatedMetadata.Rewritten(
                            Files.size(file), footer(file).ofPositions()));
            return true;
        } finally {
            Folders.deleteTree(folder);
        }
    }

    private void put(LakePath path, Storage.Writer writer) throws IOException {
        if (!isInPlace(path)) {
            target.write(path.in(target), writer);
            return;
        }
        String draft = path.in(target) + ".draft";
        target.delete(List.of(draft));
        target.write(draft, writer);
        Files.move(LocalFileIO.pathOf(draft), path.under(source), StandardCopyOption.ATOMIC_MOVE);
        Folders.makeDurable(path.under(source));
    }

    private boolean isInPlace(LakePath path) {
        return path.in(target)
                .equals(LocalFileIO.SCHEME + path.under(source).toAbsolutePath().normalize());
    }

    private static FileMetrics footer(Path file) {
        return new FileMetrics(org.apache.iceberg.Files.localInput(file.toFile()));
    }
}
