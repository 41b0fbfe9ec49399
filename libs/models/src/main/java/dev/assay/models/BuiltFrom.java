package dev.assay.models;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.Lake;
import dev.assay.tables.PersonalTables;
import dev.assay.tables.RenameLog;
import dev.assay.tables.Stamp;
import dev.assay.tables.StoredVersions;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows what stored versions were built from, whatever their models read today and whether or not they are registered. */
public record BuiltFrom(Lake lake, List<Layer> layers) {

    /**
     * The tables of these layers that have a version built from any of the datasets or models, however indirectly. So are
     * those with personal data from a table that has been purged, since nobody can say any more whom that held.
     */
    public List<TableName> any(List<String> datasets, List<TableName> models) {
        while (true) {
            RenameLog renames = lake.renames();
            List<TableName> found = any(datasets, models, renames);
            // A table that is renamed during the search may be met under neither name.
            if (renames.equals(lake.renames())) {
                return found;
            }
        }
    }

    private List<TableName> any(List<String> datasets, List<TableName> models, RenameLog renames) {
        Map<TableName, Set<TableName>> origins = new TreeMap<>();
        Set<TableName> reached = new HashSet<>(models);
        for (Layer layer : layers) {
            lake.tables(layer).stream()
                    .flatMap(name -> lake.find(name).stream())
                    .forEach(table -> {
                        Set<TableName> own = originsOf(table, renames);
                        origins.put(table.name(), own);
                        own.stream()
                                .filter(origin -> (!origin.layer().holdsModels() && datasets.contains(origin.dataset()))
                                        || (PersonalTables.isMarked(table) && isPurged(origin)))
                                .forEach(reached::add);
                    });
        }
        List<TableName> found;
        do {
            found = origins.entrySet().stream()
                    .filter(table -> table.getValue().stream().anyMatch(reached::contains))
                    .map(Map.Entry::getKey)
                    .toList();
        } while (reached.addAll(found));
        return found;
    }

    /** Whether a version that this one was built from is gone, as all are that an erasure has reached. */
    public static boolean hasLostAnInput(Lake lake, TableVersion model) {
        RenameLog renames = lake.renames();
        return InputSnapshot.of(model).stream()
                .anyMatch(input -> lake.find(renames.resolve(input.table(), input.snapshotId(), lake))
                        .flatMap(table -> new TableHistory(table).find(input.snapshotId()))
                        .isEmpty());
    }

    /** Not every service sees bronze. */
    private boolean isPurged(TableName table) {
        return (table.layer() == Layer.SILVER || layers.contains(table.layer()))
                && lake.find(table).isEmpty();
    }

    /** Every table that a name in a stamp may mean. */
    private Stream<TableName> meanings(TableName name, RenameLog renames) {
        Set<TableName> successors = renames.successorsOf(name);
        return Stream.concat(
                successors.stream(), Stream.of(name).filter(own -> successors.isEmpty() || !isPurged(own)));
    }

    private Set<TableName> originsOf(TableVersion table, RenameLog renames) {
        StoredVersions versions = lake.stored(table);
        return Stream.concat(
                        versions.stamped(Stamp.INPUTS)
                                .flatMap(json -> InputSnapshot.FORMAT.read(json).stream())
                                .map(InputSnapshot::table),
                        versions.stamped(Stamp.ORIGINS)
                                .flatMap(json -> Origin.FORMAT.read(json).stream())
                                .map(Origin::table))
                .distinct()
                .flatMap(name -> meanings(name, renames))
                .collect(Collectors.toSet());
    }
}
