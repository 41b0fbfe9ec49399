package dev.assay.registry.state;

import dev.assay.api.Busy;
import dev.assay.api.registry.Rename;
import dev.assay.core.TableName;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What has been renamed.
 *
 * @param all oldest first
 * @param unfinished those of them whose tables may still have the old names
 * @param kept the models and datasets that were removed with their data kept; a dataset goes by its bronze table
 */
public record Renames(List<Rename> all, List<Rename> unfinished, Set<TableName> kept) {
    public static final Renames NONE = new Renames(List.of(), List.of(), Set.of());

    public Renames begin(Rename rename) {
        return new Renames(plus(all, rename), plus(unfinished, rename), kept).keeping(rename.from(), false);
    }

    public Renames finish(Rename rename) {
        return new Renames(
                all, unfinished.stream().filter(other -> !other.equals(rename)).toList(), kept);
    }

    Renames keeping(TableName table, boolean isKept) {
        Set<TableName> next = new HashSet<>(kept);
        next.remove(table);
        if (isKept) {
            next.add(table);
        }
        return new Renames(all, unfinished, Set.copyOf(next));
    }

    /** Oldest first, by each table's name now. */
    public Map<TableName, List<TableName>> formerNames() {
        Map<TableName, List<TableName>> former = new HashMap<>();
        all.forEach(rename -> rename.tables()
                .forEach((to, from) ->
                        former.put(to, plus(Objects.requireNonNullElse(former.remove(from), List.of()), from))));
        return former;
    }

    /** The old names by the new ones, of the renames that have not finished. */
    public Map<TableName, TableName> moving() {
        Map<TableName, TableName> moving = new HashMap<>();
        unfinished.forEach(rename -> moving.putAll(rename.tables()));
        return moving;
    }

    public boolean movesADataset() {
        return unfinished.stream().anyMatch(Rename::ofDataset);
    }

    /** Holds work back while it would find a table, or its ledgers, under neither name. */
    public void requireFinished(Predicate<Rename> which) {
        unfinished.stream().filter(which).findFirst().ifPresent(rename -> {
            throw new Busy(stillMoving(rename), Duration.ofSeconds(1));
        });
    }

    public static String stillMoving(Rename rename) {
        return rename.oldName() + " is being renamed to " + rename.newName()
                + ". If `assay runs` shows that the run has failed, retry it.";
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
