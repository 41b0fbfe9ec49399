package dev.assay.tables;

import dev.assay.api.query.Release;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Changes to several tables that readers are to see in one step. Its {@link #lake} shows each table as it was when first
 * read, with what has been committed through it since. Those commits stay in memory until {@link #publish}, and closing
 * a release that was not published deletes their files. Several threads may stage, each its own tables.
 */
public final class PendingRelease implements AutoCloseable {
    private final CatalogStore published;
    private final Lake lake;
    private final Map<TableName, Entry> entries = new TreeMap<>();

    private static final class Entry {
        final @Nullable TableMetadata base;
        final List<Runnable> discards = new ArrayList<>();
        final List<Runnable> cleanUps = new ArrayList<>();

        @Nullable
        TableMetadata staged;

        Entry(@Nullable TableMetadata base) {
            this.base = base;
            this.staged = base;
        }

        boolean isChanged() {
            return !Objects.equals(base, staged);
        }
    }

    PendingRelease(CatalogStore published, Function<MetadataStore, Lake> over) {
        this.published = published;
        this.lake = over.apply(new Overlay());
    }

    /** It takes no locks: whoever begins a release holds those of the tables that it changes. */
    public Lake lake() {
        return lake;
    }

    /** Takes back what has been staged for the table. */
    public synchronized void discard(TableName table) {
        Entry entry = entries.get(table);
        if (entry != null) {
            entries.put(table, new Entry(entry.base));
            entry.discards.forEach(Runnable::run);
        }
    }

    /**
     * Empty if nothing has changed.
     *
     * @throws AssayException with {@link ErrorCode#COMMIT_CONFLICT} if another commit to one of the tables came first
     */
    public synchronized Optional<Release> publish(String runId) {
        Map<TableName, Entry> all = new TreeMap<>(entries);
        List<TableName> changed = all.entrySet().stream()
                .filter(entry -> entry.getValue().isChanged())
                .map(Map.Entry::getKey)
                .toList();
        changed.forEach(table -> published.requireWanted(table, Objects.requireNonNull(all.get(table)).base));
        // From here on the files stay, unless the release is known to have lost.
        entries.clear();
        Optional<Release> release = Optional.empty();
        if (!changed.isEmpty()) {
            release = published.catalog.release(
                    runId,
                    lastChange(all.values()),
                    time -> changed.parallelStream()
                            .map(table -> write(table, Objects.requireNonNull(all.get(table)), time))
                            .toList());
            if (release.isEmpty()) {
                throw lost(all, changed);
            }
        }
        for (Entry entry : all.values()) {
            if (entry.isChanged() && entry.staged != null) {
                published.forgetOldFiles(entry.base, entry.staged);
            }
            entry.cleanUps.forEach(Runnable::run);
        }
        return release;
    }

    @Override
    public synchronized void close() {
        List.copyOf(entries.keySet()).forEach(this::discard);
    }

    /** Now, unless a clock has run ahead. */
    static Instant timeAfter(Optional<Release> last, Instant notBefore) {
        return Stream.concat(
                        Stream.of(Instant.now().truncatedTo(ChronoUnit.MILLIS), notBefore),
                        last.stream().map(release -> release.publishedAt().plusMillis(1)))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    private static Instant lastChange(Collection<Entry> all) {
        return Instant.ofEpochMilli(all.stream()
                .filter(Entry::isChanged)
                .flatMap(entry -> Stream.ofNullable(entry.base))
                .mapToLong(TableMetadata::lastUpdatedMillis)
                .max()
                .orElse(0));
    }

    private Catalog.Move write(TableName table, Entry entry, Instant time) {
        return entry.staged == null
                ? new Catalog.Move(table, Objects.requireNonNull(entry.base).metadataFileLocation(), null)
                : published.write(table, entry.base, Retiming.at(time, entry.base, entry.staged));
    }

    /** A commit that was sent again conflicts with its own success, and then its files are the tables'. */
    private AssayException lost(Map<TableName, Entry> all, List<TableName> changed) {
        Map<TableName, TableMetadata> now = published.current(changed);
        boolean isKnown = changed.stream()
                .anyMatch(table -> Optional.ofNullable(all.get(table))
                        .map(entry -> entry.base)
                        .map(TableMetadata::metadataFileLocation)
                        .equals(Optional.ofNullable(now.get(table)).map(TableMetadata::metadataFileLocation)));
        if (isKnown) {
            entries.putAll(all);
        }
        return new AssayException(
                ErrorCode.COMMIT_CONFLICT,
                "Another run changed " + (changed.size() == 1 ? changed.get(0) : "a table of this release")
                        + " at the same time.");
    }

    private final class Overlay implements MetadataStore {
        @Override
        public Map<TableName, TableMetadata> current(Collection<TableName> tables) {
            synchronized (PendingRelease.this) {
                List<TableName> unread = tables.stream()
                        .filter(table -> !entries.containsKey(table))
                        .toList();
                Map<TableName, TableMetadata> read = unread.isEmpty() ? Map.of() : published.current(unread);
                Map<TableName, TableMetadata> found = new HashMap<>();
                for (TableName table : tables) {
                    Optional.ofNullable(entries.computeIfAbsent(table, any -> new Entry(read.get(table))).staged)
                            .ifPresent(metadata -> found.put(table, metadata));
                }
                return found;
            }
        }

        @Override
        public List<TableName> tables(Layer layer) {
            synchronized (PendingRelease.this) {
                return List.copyOf(current(Stream.concat(published.tables(layer).stream(), entries.keySet().stream())
                                .filter(table -> table.layer() == layer)
                                .toList())
                        .keySet());
            }
        }

        @Override
        public boolean commit(TableName table, @Nullable TableMetadata base, TableMetadata next, Runnable discard) {
            synchronized (PendingRelease.this) {
                Entry entry = entry(table);
                if (!Objects.equals(entry.staged, base)) {
                    return false;
                }
                entry.staged = next;
                return entry.discards.add(discard);
            }
        }

        @Override
        public void drop(TableName table) {
            synchronized (PendingRelease.this) {
                entry(table).staged = null;
            }
        }

        @Override
        public void oncePublished(TableName table, Runnable cleanUp) {
            synchronized (PendingRelease.this) {
                entry(table).cleanUps.add(cleanUp);
            }
        }

        @Override
        public Optional<String> publishedFile(TableName table, TableMetadata base) {
            synchronized (PendingRelease.this) {
                return Optional.ofNullable(entry(table).base).map(TableMetadata::metadataFileLocation);
            }
        }

        private Entry entry(TableName table) {
            current(table);
            return Objects.requireNonNull(entries.get(table));
        }
    }
}
