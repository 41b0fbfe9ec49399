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

/**
 * Takes out of this process's cache every file that is not in its table's current version. That is how an erasure, a
 * purge and retention reach every replica's disk, without any of them having to be told. For one thread.
 */
public final class StaleCopies {
    private final Lake lake;
    private final Storage storage;
    private final Map<TableName, Current> known = new HashMap<>();

    private record Current(String metadataFile, Set<String> files) {}

    StaleCopies(Lake lake, Storage storage) {
        this.lake = lake;
        this.storage = storage;
    }

    public void drop() {
        List<String> idle = List.copyOf(storage.idleCopies());
        RenameLog renames = idle.isEmpty() ? RenameLog.EMPTY : renames();
        Map<Optional<TableName>, List<String>> copies =
                idle.stream().collect(Collectors.groupingBy(location -> tableOf(location, renames)));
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
            TableVersion now = lake.find(table).orElse(null);
            if (now == null) {
                return Set.of();
            }
            if (last == null || !last.metadataFile().equals(now.metadataLocation())) {
                PlannedFiles planned = now.files();
                Set<String> files = new HashSet<>(planned.data());
                files.addAll(planned.positionDeletes());
                last = new Current(now.metadataLocation(), files);
            }
            known.put(table, last);
            return last.files();
        } catch (RuntimeException purgedOrOutOfReach) {
            // A copy can be fetched again, so in doubt it goes.
            return Set.of();
        }
    }

    private RenameLog renames() {
        try {
            return lake.renames();
        } catch (RuntimeException outOfReach) {
            return RenameLog.EMPTY;
        }
    }

    private Optional<TableName> tableOf(String location, RenameLog renames) {
        return Stream.of(Layer.values())
                .flatMap(layer -> {
                    String root = storage.root(Zone.of(layer)) + "/";
                    return location.startsWith(root)
                            ? renames
                                    .tableIn(
                                            layer,
                                            location.substring(root.length()).split("/", 2)[0])
                                    .stream()
                            : Stream.empty();
                })
                .findFirst();
    }
}
