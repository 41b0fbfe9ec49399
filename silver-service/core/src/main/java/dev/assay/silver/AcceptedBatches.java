package dev.assay.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Verdict;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Accepted;
import dev.assay.engine.Arrival;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.engine.Losses;
import dev.assay.engine.Places;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A major's accepted batches, by the ledger, which is the last to hear of a change. Amendments are not listed: they come
 * with the rows of their base, and so count only while that does.
 *
 * @param pending by batch, what a change that is under way will accept, or else take out
 */
record AcceptedBatches(Lake lake, VerdictLedger ledger, String dataset, int major, Map<Long, Optional<Arrival>> pending)
        implements Accepted {

    AcceptedBatches(Lake lake, VerdictLedger ledger, LiveMajor major) {
        this(lake, ledger, major.dataset().name(), major.version().major(), Map.of());
    }

    /** As they are once these verdicts are given. */
    AcceptedBatches after(List<Verdict> verdicts) {
        Map<Long, Optional<Arrival>> changes = new HashMap<>(pending);
        verdicts.forEach(verdict -> changes.put(
                verdict.batchId(),
                Optional.of(new Arrival(verdict.batchId(), verdict.ingestedAt()))
                        .filter(any -> verdict.accepted())));
        return new AcceptedBatches(lake, ledger, dataset, major, changes);
    }

    /** As they are once this batch is accepted too. */
    AcceptedBatches with(BronzeBatch batch) {
        Map<Long, Optional<Arrival>> changes = new HashMap<>(pending);
        changes.put(batch.batchId(), Optional.of(new Arrival(batch.batchId(), batch.ingestedAt())));
        return new AcceptedBatches(lake, ledger, dataset, major, changes);
    }

    Places places() {
        return Places.of(lake.find(TableName.bronze(dataset)));
    }

    @Override
    public List<Arrival> batchesAfter(long batchId) {
        Places places = places();
        long place = places.placeOf(batchId);
        // No batch has a place beyond its own id. A major that inherits a replacement may have the old batch too.
        NavigableMap<Long, Arrival> holders = new TreeMap<>();
        withIdsAbove(place).stream()
                .filter(batch -> !places.amends(batch.batchId()))
                .forEach(batch -> holders.put(places.placeOf(batch.batchId()), batch));
        return List.copyOf(holders.tailMap(place, false).values());
    }

    /** Amendments too. */
    List<Arrival> withIdsAbove(long batchId) {
        Map<Long, Arrival> batches = new TreeMap<>();
        ledger.accepted(dataset, major, batchId).forEach(batch -> batches.put(batch.batchId(), batch));
        pending.forEach((id, batch) -> batches.compute(id, (key, was) -> id > batchId ? batch.orElse(null) : null));
        return List.copyOf(batches.values());
    }

    @Override
    public BronzeRows rowsOf(List<Arrival> batches) {
        return rowsWithIds(Arrival.ids(batches));
    }

    /** With their corrections. Refuses what bronze no longer has, so that no table is built short. */
    BronzeRows rowsWithIds(List<Long> ids) {
        TableVersion bronze = lake.get(TableName.bronze(dataset));
        long expired = Losses.expiredThrough(bronze);
        if (ids.stream().anyMatch(id -> id <= expired)) {
            throw new AssayException(
                    ErrorCode.ROWS_EXPIRED,
                    "%s needs batches that bronze no longer has: those up to %s have outlived the contract's retention. The table is unchanged; `assay maintain` takes them out of it too."
                            .formatted(TableName.versioned(Layer.SILVER, dataset, major), expired));
        }
        Places places = Places.of(Optional.of(bronze));
        List<Long> bases = ids.stream().filter(id -> !places.amends(id)).toList();
        List<Long> amendments = new ArrayList<>(places.amendmentsOf(Set.copyOf(bases)));
        if (!amendments.isEmpty()) {
            amendments.retainAll(Set.copyOf(Arrival.ids(withIdsAbove(Collections.min(bases)))));
        }
        // SQL has no empty list, and no batch has the id 0.
        return BronzeRows.of(bronze, bases.isEmpty() ? List.of(0L) : bases, places.with(amendments));
    }

    @Override
    public PlannedFiles rejected() {
        return lake.get(TableName.versioned(Layer.QUARANTINE, dataset, major)).files();
    }
}
