package dev.assay.tables;

import dev.assay.api.query.Release;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Pointers that live in memory, to real files. */
public final class MemoryCatalog implements Catalog {
    private final Map<TableName, String> pointers = new HashMap<>();
    private final List<Release> newestFirst = new ArrayList<>();
    private final List<RenameLog.Entry> renamed = new ArrayList<>();
    private final Map<String, Catalog> environments = new HashMap<>();

    @Override
    public synchronized Map<TableName, String> pointers(Collection<TableName> tables) {
        Map<TableName, String> found = new HashMap<>(pointers);
        found.keySet().retainAll(Set.copyOf(tables));
        return found;
    }

    @Override
    public synchronized List<TableName> tables(Layer layer) {
        return pointers.keySet().stream()
                .filter(table -> table.layer() == layer)
                .toList();
    }

    @Override
    public synchronized boolean move(Move move) {
        return moveAll(List.of(move));
    }

    @Override
    public synchronized void drop(TableName table) {
        pointers.remove(table);
    }

    @Override
    public synchronized Optional<Release> release(
            String runId, Instant notBefore, Function<Instant, List<Move>> moves) {
        Instant time = PendingRelease.timeAfter(newestFirst.stream().findFirst(), notBefore);
        List<Move> all = moves.apply(time);
        if (!moveAll(all)) {
            return Optional.empty();
        }
        Release release = new Release(
                Release.idOf(newestFirst.size() + 1L),
                time,
                runId,
                all.stream().map(Move::table).toList());
        newestFirst.add(0, release);
        return Optional.of(release);
    }

    @Override
    public synchronized List<Release> releases(long below, int limit) {
        return newestFirst.stream()
                .filter(release -> release.number() < below)
                .limit(limit)
                .toList();
    }

    @Override
    public synchronized Set<TableName> releasedWith(Collection<TableName> tables, Instant after) {
        return newestFirst.stream()
                .filter(release ->
                        release.publishedAt().isAfter(after) && !Collections.disjoint(release.tables(), tables))
                .flatMap(release -> release.tables().stream())
                .collect(Collectors.toSet());
    }

    @Override
    public synchronized boolean rename(List<RenameLog.Entry> renames) {
        List<RenameLog.Entry> fresh =
                renames.stream().filter(entry -> !renamed.contains(entry)).toList();
        if (fresh.stream().map(RenameLog.Entry::to).anyMatch(pointers::containsKey)) {
            return false;
        }
        fresh.forEach(entry ->
                Optional.ofNullable(pointers.remove(entry.from())).ifPresent(file -> pointers.put(entry.to(), file)));
        renamed.addAll(fresh);
        return true;
    }

    @Override
    public synchronized RenameLog renames() {
        return new RenameLog(List.copyOf(renamed));
    }

    @Override
    public synchronized Catalog environment(String name) {
        return environments.computeIfAbsent(name, any -> new MemoryCatalog());
    }

    private boolean moveAll(List<Move> moves) {
        if (!moves.stream().allMatch(move -> Objects.equals(pointers.get(move.table()), move.from()))) {
            return false;
        }
        moves.forEach(move -> pointers.compute(move.table(), (table, was) -> move.to()));
        return true;
    }
}
