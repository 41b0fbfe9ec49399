package dev.assay.tables;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.core.Zone;
import dev.assay.storage.Storage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/**
 * Takes out of this process's cache every file that is not in its table's current version. That is how an erasure, a
 * purge and retention reach every replica's disk, without any of them having to be told. For one thread.
 */
public final class StaleCopies {
    private final Lake.Catalog catalog;
    private final Storage storage;
    private final Map<TableName, Current> known = new HashMap<>();

    /** The operations read the metadata file again only when the catalog names another. */
    private record Current(TableOperations operations, String metadataFile, Set<String> files) {}

    StaleCopies(Lake.Catalog catalog, Storage storage) {
        this.catalog = catalog;
        this.storage = storage;
    }

    public void drop() {
        Map<Optional<TableName>, List<String>> copies =
                storage.idleCopies().stream().collect(Collectors.groupingBy(this::tableOf));
        known.keySet().removeIf(table -> !copies.containsKey(Optional.of(table)));
        copies.forEach((table, locations) -> {
            Set<String> current = table.map(this::currentFiles).orElse(Set.of());
            storage.dropCopies(
                    locations.stream().filter(file -> !current.contains(file)).toList());
        });
    }

    private Set<String> currentFiles(TableName table) {
        Current last = known.remove(table);
        try {
            TableOperations operations = last == null ? catalog.operations(table) : last.operations();
            TableMetadata metadata = operations.refresh();
            if (metadata == null) {
                return Set.of();
            }
            if (last == null || !last.metadataFile().equals(metadata.metadataFileLocation())) {
                PlannedFiles planned = new TableVersion(table, metadata, operations.io()).files();
                Set<String> files = new HashSet<>(planned.data());
                files.addAll(planned.positionDeletes());
                last = new Current(operations, metadata.metadataFileLocation(), files);
            }
            known.put(table, last);
            return last.files();
        } catch (RuntimeException purgedOrOutOfReach) {
            // A copy can be fetched again, so in doubt it goes.
            return Set.of();
        }
    }

    private Optional<TableName> tableOf(String location) {
        return Stream.of(Layer.values())
                .flatMap(layer -> {
                    String root = storage.root(Zone.of(layer)) + "/";
                    return location.startsWith(root)
                            ? TableName.of(
                                    layer.label(),
                                    location.substring(root.length()).split("/", 2)[0])
                                    .stream()
                            : Stream.empty();
                })
                .findFirst();
    }
}
