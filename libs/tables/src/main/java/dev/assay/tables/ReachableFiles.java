package dev.assay.tables;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/** The files that a table's metadata names, in any of its versions. */
public final class ReachableFiles {
    /** A file names only those of an earlier kind. */
    public enum Kind {
        DATA,
        POSITION_DELETES,
        MANIFEST,
        MANIFEST_LIST,
        METADATA
    }

    /** For work that must not go on without knowing every file. */
    public static final Consumer<RuntimeException> WHOLE = damage -> {
        throw damage;
    };

    private final Map<String, Kind> files = new HashMap<>();
    private final TableMetadata table;
    private final FileIO io;
    private final Consumer<RuntimeException> onDamage;

    private ReachableFiles(TableMetadata table, FileIO io, Consumer<RuntimeException> onDamage) {
        this.table = table;
        this.io = io;
        this.onDamage = onDamage;
    }

    /** @param onDamage hears of each file that cannot be read; if it returns, what that file names is left out */
    static Map<String, Kind> of(TableMetadata table, FileIO io, Consumer<RuntimeException> onDamage) {
        ReachableFiles reach = new ReachableFiles(table, io, onDamage);
        SnapshotLine line = new SnapshotLine(table, io);
        line.volumes().forEach(volume -> reach.files.put(volume.file(), Kind.METADATA));
        table.snapshots().forEach(reach::add);
        reach.reading(() -> line.newestFirst().forEach(entry -> reach.add(entry.snapshot())));
        return reach.files;
    }

    private void add(Snapshot snapshot) {
        if (files.put(snapshot.manifestListLocation(), Kind.MANIFEST_LIST) == null) {
            reading(() -> snapshot.allManifests(io).stream()
                    .filter(manifest -> files.put(manifest.path(), Kind.MANIFEST) == null)
                    .forEach(manifest -> reading(() -> add(manifest))));
        }
    }

    private void add(ManifestFile manifest) {
        boolean data = manifest.content() == ManifestContent.DATA;
        try (CloseableIterable<? extends ContentFile<?>> named = data
                ? ManifestFiles.read(manifest, io, table.specsById())
                : ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
            named.forEach(file -> files.put(file.location(), data ? Kind.DATA : Kind.POSITION_DELETES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void reading(Runnable read) {
        try {
            read.run();
        } catch (RuntimeException damage) {
            onDamage.accept(damage);
        }
    }
}
