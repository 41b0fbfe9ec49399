package dev.assay.ingest.bronze;

import dev.assay.api.lineage.BatchSet;
import dev.assay.api.maintenance.Tidied;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Places;
import dev.assay.engine.Thinner;
import dev.assay.tables.Lake;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Takes out of bronze the rows that have outlived a retention by column. Silver follows by being built again. */
public record BronzeThinning(Lake lake, Engine engine, Cancellation cancellation) {

    /**
     * One live major's.
     *
     * @param landedThrough the last batch that landed before that time
     */
    public record Retention(
            Dataset dataset, int major, String column, Instant before, BatchSet accepted, long landedThrough) {}

    /** @param keys for each major's silver, how many current keys go with the rows */
    public record Thinned(Map<Long, Long> rowsByBatch, List<Tidied> keys) {
        public long rows() {
            return rowsByBatch.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    public Thinned run(List<Retention> majors, boolean dryRun) {
        TableName name = TableName.bronze(majors.get(0).dataset().name());
        return new TableLocks(lake).withLock(name, cancellation, () -> {
            try (TableTransaction transaction = lake.begin(name);
                    Thinner thinner = engine.thinner(cancellation)) {
                TableVersion table =
                        transaction.base().filter(base -> base.rows() > 0).orElse(null);
                if (table == null) {
                    return new Thinned(Map.of(), List.of());
                }
                Thinner.Outlived found = thinner.find(
                        table.files(),
                        majors.stream().map(major -> limit(major, table)).toList());
                List<Tidied> keys = new ArrayList<>();
                majors.forEach(major -> keys.add(Tidied.of(
                        TableName.versioned(Layer.SILVER, name.name(), major.major()),
                        found.keys().get(keys.size()),
                        0)));
                Thinned thinned = new Thinned(found.rowsByBatch(), keys);
                if (!dryRun && thinned.rows() > 0) {
                    BronzeRewrite rewrite = new BronzeRewrite(
                            engine, transaction, List.copyOf(found.rowsByBatch().keySet()), cancellation);
                    thinner.stageRest(rewrite.files(), transaction);
                    rewrite.publish(
                            thinned.rows(),
                            rewrite.pinning(majors.stream()
                                            .map(Retention::dataset)
                                            .toList())
                                    .thinning(rewrite.batchIds()));
                }
                return thinned;
            }
        });
    }

    private static Thinner.Limit limit(Retention major, TableVersion table) {
        Places places = Places.of(Optional.of(table));
        Map<Long, Long> holders = new TreeMap<>(Map.of(0L, 0L));
        major.accepted().ids().stream()
                .filter(id -> !places.amends(id))
                .forEach(id -> holders.put(places.placeOf(id), id));
        List<Long> bases = List.copyOf(holders.values());
        List<Long> amendments = places.amendmentsOf(bases).stream()
                .filter(major.accepted()::contains)
                .toList();
        return new Thinner.Limit(
                major.dataset(),
                major.column(),
                major.before(),
                Engine.BronzeRows.of(table, bases, places.with(amendments)),
                major.landedThrough());
    }
}
