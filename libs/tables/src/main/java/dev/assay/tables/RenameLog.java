package dev.assay.tables;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Every rename of a table. Iceberg's metadata has absolute paths and stamps cannot be edited, so a renamed table's folder
 * and other tables' stamps keep its old name. This says what those stand for now.
 *
 * @param entries oldest first
 */
public record RenameLog(List<Entry> entries) {
    public static final RenameLog EMPTY = new RenameLog(List.of());

    /** @param revision the registry's, which with {@code from} tells a rename that is made again */
    public record Entry(long revision, TableName from, TableName to) {}

    /** The tables that have had this name and left it, by their names now. */
    public Set<TableName> successorsOf(TableName name) {
        Set<TableName> found = new TreeSet<>();
        for (Entry entry : entries) {
            if (found.remove(entry.from) || entry.from.equals(name)) {
                found.add(entry.to);
            }
        }
        return found;
    }

    /** The name now of the table that a stamp means. Where several have had its name, the snapshot tells which. */
    public TableName resolve(TableName name, long snapshotId, Lake lake) {
        Set<TableName> successors = successorsOf(name);
        if (successors.isEmpty()) {
            return name;
        }
        Map<TableName, TableVersion> candidates =
                lake.findAll(Stream.concat(successors.stream(), Stream.of(name)).toList());
        return candidates.values().stream()
                .filter(table -> candidates.size() == 1
                        || new TableHistory(table).find(snapshotId).isPresent())
                .map(TableVersion::name)
                .findFirst()
                .orElse(name);
    }

    /** A table takes its folder along, and the name that it leaves gets one that no table has had. */
    String folderOf(TableName table) {
        return folders().getOrDefault(table, table.name());
    }

    Optional<TableName> tableIn(Layer layer, String folder) {
        Map<TableName, String> folders = folders();
        return folders.entrySet().stream()
                .filter(each ->
                        each.getKey().layer() == layer && each.getValue().equals(folder))
                .map(Map.Entry::getKey)
                .findFirst()
                .or(() -> TableName.of(layer.label(), folder).filter(table -> !folders.containsKey(table)));
    }

    private Map<TableName, String> folders() {
        Map<TableName, String> folders = new HashMap<>();
        for (Entry entry : entries) {
            folders.put(entry.to, folders.getOrDefault(entry.from, entry.from.name()));
            // No table's name has a hyphen.
            folders.put(entry.from, entry.from.name() + "-" + entry.revision);
        }
        return folders;
    }
}
