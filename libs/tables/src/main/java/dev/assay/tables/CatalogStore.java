package dev.assay.tables;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.lang.ref.SoftReference;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** The metadata files that a catalog points to. The catalog is asked each time, and a file is parsed once. */
final class CatalogStore implements MetadataStore {
    final Catalog catalog;
    private final FileIO io;
    private final Consumer<TableName> beforeReusingName;
    private final ConcurrentMap<TableName, SoftReference<TableMetadata>> parsed = new ConcurrentHashMap<>();

    CatalogStore(Catalog catalog, FileIO io) {
        this(catalog, io, table -> {});
    }

    CatalogStore(Catalog catalog, FileIO io, Consumer<TableName> beforeReusingName) {
        this.beforeReusingName = beforeReusingName;
        this.catalog = catalog;
        this.io = io;
    }

    @Override
    public Map<TableName, TableMetadata> current(Collection<TableName> tables) {
        Map<TableName, String> pointers = catalog.pointers(tables);
        while (true) {
            try {
                Map<TableName, TableMetadata> found = new HashMap<>();
                pointers.forEach((table, file) -> found.put(table, read(table, file)));
                return found;
            } catch (NotFoundException e) {
                // An erasure deletes a file as soon as the pointer has left it.
                Map<TableName, String> now = catalog.pointers(tables);
                if (now.equals(pointers)) {
                    throw e;
                }
                pointers = now;
            }
        }
    }

    @Override
    public List<TableName> tables(Layer layer) {
        return catalog.tables(layer);
    }

    @Override
    public boolean commit(TableName table, @Nullable TableMetadata base, TableMetadata next, Runnable discard) {
        try {
            requireWanted(table, base);
        } catch (RuntimeException refusal) {
            discard.run();
            throw refusal;
        }
        boolean moved = catalog.move(write(table, base, next));
        if (moved) {
            forgetOldFiles(base, next);
        }
        return moved;
    }

    @Override
    public void drop(TableName table) {
        catalog.drop(table);
        parsed.remove(table);
    }

    @Override
    public void oncePublished(TableName table, Runnable cleanUp) {
        cleanUp.run();
    }

    @Override
    public Optional<String> publishedFile(TableName table, TableMetadata base) {
        return Optional.ofNullable(base.metadataFileLocation());
    }

    /** May refuse to create a table under a name that another has left. */
    void requireWanted(TableName table, @Nullable TableMetadata base) {
        if (base == null && !catalog.renames().successorsOf(table).isEmpty()) {
            beforeReusingName.accept(table);
        }
    }

    /** Writes the file, which is numbered as Iceberg's own catalogs do it, and gives the move that would publish it. */
    Catalog.Move write(TableName table, @Nullable TableMetadata base, TableMetadata next) {
        String from = base == null ? null : base.metadataFileLocation();
        long number = from == null ? 0 : Long.parseLong(from.replaceFirst("(?s).*/([0-9]+)-[^/]*", "$1")) + 1;
        String file = PendingOperations.metadataFile(
                next, String.format(Locale.ROOT, "%05d-%s.metadata.json", number, UUID.randomUUID()));
        TableMetadataParser.overwrite(next, io.newOutputFile(file));
        return new Catalog.Move(table, from, file);
    }

    /** Those that have dropped out of the table's log. */
    void forgetOldFiles(@Nullable TableMetadata base, TableMetadata next) {
        CatalogUtil.deleteRemovedMetadataFiles(io, base, next);
    }

    private TableMetadata read(TableName table, String file) {
        SoftReference<TableMetadata> kept = parsed.get(table);
        TableMetadata metadata = kept == null ? null : kept.get();
        if (metadata == null || !file.equals(metadata.metadataFileLocation())) {
            metadata = TableMetadataParser.read(io, file);
            parsed.put(table, new SoftReference<>(metadata));
        }
        return metadata;
    }
}
