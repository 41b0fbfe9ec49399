package dev.assay.ingest.app.landing;

import dev.assay.api.Busy;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.sealing.CellCipher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** One transaction that adds requests to a dataset's open batches, in their order. It must have the dataset's lock. */
final class GroupCommit {
    private final Handle transaction;
    private final String dataset;
    private final boolean personal;
    private final KeyStore keys;
    private final Function<Joining, OpenBatch> opening;
    private final Map<Long, OpenBatch> open = new TreeMap<>();
    private final Map<Long, Addition> additions = new TreeMap<>();
    private final List<EventKeys.Place> newKeys = new ArrayList<>();
    private long newestId;
    private @Nullable Busy full;

    private record Addition(int rowsBefore, StringBuilder lines) {}

    /** @param opening opens a batch for the request, or throws {@link Busy} */
    GroupCommit(
            Handle transaction, String dataset, boolean personal, KeyStore keys, Function<Joining, OpenBatch> opening) {
        this.transaction = transaction;
        this.dataset = dataset;
        this.personal = personal;
        this.keys = keys;
        this.opening = opening;
    }

    List<Joining.Result> add(List<Joining> requests) {
        transaction
                .select(
                        "SELECT o.*, l.batch_id AS newest FROM open_batches o JOIN last_batch_ids l USING (dataset) WHERE dataset = ?",
                        dataset)
                .map((row, context) -> Map.entry(row.getLong("newest"), OpenBatch.read(row)))
                .forEach(found -> {
                    newestId = found.getKey();
                    open.put(found.getValue().batchId(), found.getValue());
                });
        EventKeys ledger = new EventKeys(transaction, dataset);
        List<String> given = requests.stream()
                .flatMap(request -> Stream.ofNullable(request.key()))
                .toList();
        Set<String> ofBatches = ledger.ofBatches(given);
        Map<String, EventKeys.Place> known = ledger.find(given);

        List<Joining.Result> results = new ArrayList<>();
        for (Joining request : requests) {
            String key = request.key();
            EventKeys.Place earlier = key == null ? null : known.get(key);
            if (earlier != null) {
                results.add(repeat(request, earlier));
            } else if (key != null && ofBatches.contains(key)) {
                results.add(new Joining.Alone());
            } else {
                results.add(join(request, known));
            }
        }
        additions.forEach(this::save);
        ledger.add(newKeys);
        return results;
    }

    private Joining.Result repeat(Joining request, EventKeys.Place earlier) {
        if (!earlier.sha256().equals(request.sha256())) {
            return new Joining.Refused(earlier.reused(dataset));
        }
        return open.containsKey(earlier.batchId())
                ? new Joining.Joined(earlier.batchId(), earlier.rowsBefore(), true)
                : new Joining.Alone();
    }

    private Joining.Result join(Joining request, Map<String, EventKeys.Place> known) {
        OpenBatch batch;
        try {
            batch = open.values().stream()
                    .filter(each -> each.isPersonal() == personal && each.takes(request, newestId))
                    .findFirst()
                    .orElseGet(() -> openFor(request));
        } catch (Busy busy) {
            full = busy;
            return new Joining.Refused(busy);
        }
        open.put(batch.batchId(), batch.with(request));
        additions
                .computeIfAbsent(batch.batchId(), id -> new Addition(batch.events(), new StringBuilder()))
                .lines()
                .append(request.lines());
        String key = request.key();
        if (key != null) {
            EventKeys.Place place = new EventKeys.Place(key, request.sha256(), batch.batchId(), batch.events());
            known.put(key, place);
            newKeys.add(place);
        }
        return new Joining.Joined(batch.batchId(), batch.events(), false);
    }

    private OpenBatch openFor(Joining request) {
        if (full != null) {
            throw full;
        }
        OpenBatch batch = opening.apply(request);
        newestId = batch.batchId();
        return batch;
    }

    private void save(long batchId, Addition addition) {
        OpenBatch batch = Objects.requireNonNull(open.get(batchId));
        String lines = addition.lines().toString();
        transaction
                .createUpdate("""
                        WITH added AS (INSERT INTO open_events VALUES (:dataset, :batchId, :rowsBefore, :lines))
                        UPDATE open_batches SET requests = :requests, events = :events, bytes = :bytes
                        WHERE dataset = :dataset AND batch_id = :batchId
                        """)
                .bind("dataset", dataset)
                .bind("batchId", batchId)
                .bind("rowsBefore", addition.rowsBefore())
                .bind("requests", batch.requests())
                .bind("events", batch.events())
                .bind("bytes", batch.bytes())
                .bind(
                        "lines",
                        batch.seal() == null
                                ? lines
                                : new CellCipher()
                                        .seal(
                                                CellCipher.OF_DATASET,
                                                List.of(keys.ofFile(batch.seal())
                                                        .orElseThrow()),
                                                lines))
                .execute();
    }
}
