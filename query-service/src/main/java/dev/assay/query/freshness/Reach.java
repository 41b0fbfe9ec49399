package dev.assay.query.freshness;

import dev.assay.api.freshness.Arrival;
import dev.assay.api.freshness.Sla;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.Lake;
import dev.assay.tables.RenameLog;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Traces tables back to the deliveries that they hold. When a table was written plays no part, which is why rebuilding
 * it does not make it fresh. An instance remembers what it has found, so it serves one moment.
 */
final class Reach {
    static final Comparator<Fed> OLDEST_FIRST =
            Comparator.comparing(Fed::at, Comparator.nullsFirst(Comparator.naturalOrder()));

    private final Lake lake;
    private final RenameLog renames;
    private final Deliveries deliveries;
    private final Map<TableName, Sla> slas;
    private final Map<TableName, Optional<TableVersion>> current = new HashMap<>();
    private final Map<Key, Contents> traced = new HashMap<>();

    /**
     * One version of a table.
     *
     * @param version null if there is none, or no longer
     * @param inputs the versions that a model was built from
     * @param fed by each loaded table behind it; never empty
     */
    record Contents(TableName table, @Nullable TableVersion version, List<Contents> inputs, List<Fed> fed) {
        boolean isEmpty() {
            return version == null || version.rows() == 0;
        }
    }

    /** @param at the last delivery that is included; null if there is none */
    record Fed(TableName source, @Nullable Instant at) {}

    /** A table at a snapshot; also an entry of {@link Stamp#INPUTS}. */
    record Key(TableName table, @Nullable Long snapshotId) {}

    Reach(Lake lake, Deliveries deliveries, Map<TableName, Sla> slas) {
        this.lake = lake;
        this.renames = lake.renames();
        this.deliveries = deliveries;
        this.slas = slas;
    }

    static DatasetMajor majorOf(TableName silver) {
        return new DatasetMajor(silver.dataset(), silver.major().orElseThrow());
    }

    Contents now(TableName table) {
        return at(new Key(table, find(table).flatMap(TableVersion::snapshotId).orElse(null)));
    }

    boolean isModel(TableName table) {
        Sla sla = slas.get(table);
        return sla != null
                ? sla.inputs() != null
                : table.layer().holdsModels()
                        || table.major().isEmpty()
                        || find(table)
                                .flatMap(found -> found.latest(Stamp.INPUTS))
                                .isPresent();
    }

    private Contents at(Key key) {
        Contents contents = traced.get(key);
        if (contents == null) {
            contents = trace(key.table(), key.snapshotId());
            traced.put(key, contents);
        }
        return contents;
    }

    private Contents trace(TableName table, @Nullable Long snapshotId) {
        Optional<TableHistory> history = find(table).map(TableHistory::new);
        Optional<TableVersion> version =
                snapshotId == null ? Optional.empty() : history.flatMap(found -> found.find(snapshotId));
        if (table.layer() == Layer.BRONZE) {
            return loaded(table, version, deliveries.lastArrival(table.name()).map(Arrival::at));
        }
        if (version.isEmpty()) {
            return loaded(table, version, Optional.empty());
        }
        if (!isModel(table)) {
            Set<Long> later = history.orElseThrow()
                    .newestFirst()
                    .takeWhile(each -> !each.snapshotId().equals(String.valueOf(snapshotId)))
                    .flatMap(each -> Stream.ofNullable(each.batchId()))
                    .collect(Collectors.toSet());
            return loaded(
                    table,
                    version,
                    deliveries
                            .last(majorOf(table), batch -> batch.accepted() && !later.contains(batch.batchId()))
                            .map(Deliveries.Delivery::at));
        }
        List<Contents> inputs = version.get().latest(Stamp.INPUTS).stream()
                .flatMap(json -> InputSnapshot.FORMAT.read(json).stream())
                .map(input -> new Key(renames.resolve(input.table(), input.snapshotId(), lake), input.snapshotId()))
                .map(input -> asRead(input, version.get().publishedAt().orElseThrow()))
                .toList();
        if (inputs.isEmpty()) {
            return loaded(table, version, version.flatMap(TableVersion::publishedAt));
        }
        return new Contents(
                table,
                version.get(),
                inputs,
                inputs.stream()
                        .flatMap(input -> input.fed().stream())
                        .distinct()
                        .toList());
    }

    /** Once retention has taken the version that a model read, the time of the build stands in for it. */
    private Contents asRead(Key input, Instant builtAt) {
        Contents contents = at(input);
        TableName table = input.table();
        if (contents.version() != null || find(table).isEmpty()) {
            return contents;
        }
        return loaded(
                table,
                Optional.empty(),
                isModel(table)
                        ? Optional.of(builtAt)
                        : deliveries
                                .last(
                                        majorOf(table),
                                        batch -> batch.accepted() && !batch.at().isAfter(builtAt))
                                .map(Deliveries.Delivery::at));
    }

    private static Contents loaded(TableName table, Optional<TableVersion> version, Optional<Instant> at) {
        return new Contents(table, version.orElse(null), List.of(), List.of(new Fed(table, at.orElse(null))));
    }

    private Optional<TableVersion> find(TableName table) {
        return current.computeIfAbsent(table, lake::find);
    }
}
