package dev.assay.tables;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.storage.StoredFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/** All that a table still has, in any version or branch. */
public final class StoredVersions {
    private final Lake lake;
    private final TableVersion table;
    private final Supplier<List<StoredFile>> listing;

    StoredVersions(Lake lake, TableVersion table, Supplier<List<StoredFile>> listing) {
        this.lake = lake;
        this.table = table;
        this.listing = listing;
    }

    /** Their data files, one set for each schema that they were read with. Rows that were deleted from them count. */
    public List<PlannedFiles> files() {
        FileIO io = table.io();
        Map<Integer, Set<String>> files = new TreeMap<>();
        Map<Integer, Set<String>> manifests = new HashMap<>();
        snapshots().forEach(snapshot -> {
            for (ManifestFile manifest : snapshot.dataManifests(io)) {
                if (manifests
                        .computeIfAbsent(snapshot.schemaId(), id -> new HashSet<>())
                        .add(manifest.path())) {
                    try (CloseableIterable<String> paths = ManifestFiles.readPaths(
                            manifest, io, table.metadata().specsById())) {
                        paths.forEach(files.computeIfAbsent(snapshot.schemaId(), id -> new TreeSet<>())::add);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            }
        });
        // An earlier version may name a file that was lost, and since restored under another name.
        Set<String> there = listing.get().stream().map(StoredFile::location).collect(Collectors.toSet());
        if (!files.values().stream().allMatch(there::containsAll)
                && !Objects.equals(lake.get(table.name()).metadataLocation(), table.metadataLocation())) {
            throw new AssayException(ErrorCode.INTERRUPTED, table.name() + " was replaced while it was being read.");
        }
        files.values().forEach(paths -> paths.retainAll(there));
        return files.entrySet().stream()
                .map(each -> new PlannedFiles(
                        Objects.requireNonNull(table.metadata().schemasById().get(each.getKey())),
                        List.copyOf(each.getValue()),
                        List.of()))
                .toList();
    }

    /** The values that this stamp has in any of them. */
    public Stream<String> stamped(Stamp stamp) {
        return snapshots().map(snapshot -> snapshot.summary().get(stamp.key())).filter(Objects::nonNull);
    }

    private Stream<Snapshot> snapshots() {
        return Stream.concat(
                table.metadata().snapshots().stream(),
                table.line().newestFirst().map(SnapshotLine.Entry::snapshot));
    }
}
