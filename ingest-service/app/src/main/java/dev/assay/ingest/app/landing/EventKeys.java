package dev.assay.ingest.app.landing;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Where each keyed request of events is within its batch. To act on an answer takes the dataset's lock. */
public record EventKeys(Handle transaction, String dataset) {
    /** @param rowsBefore those of the requests before it in the batch */
    public record Place(String key, String sha256, long batchId, int rowsBefore) {
        public AssayException reused(String dataset) {
            return new AssayException(
                    ErrorCode.KEY_REUSED,
                    "The key \"%s\" is that of other events, in batch %s of %s. Nothing was stored: use another key."
                            .formatted(key, batchId, dataset));
        }
    }

    public Map<String, Place> find(List<String> keys) {
        Map<String, Place> found = new HashMap<>();
        if (!keys.isEmpty()) {
            // Each by itself, or a plan that was made while the table was small would read all of the dataset's.
            transaction
                    .select("""
                            SELECT k.* FROM unnest(?::text[]) asked (name), LATERAL (
                                SELECT idempotency_key, sha256, batch_id, rows_before FROM event_keys
                                WHERE dataset = ? AND idempotency_key = name COLLATE "C" LIMIT 1) k
                            """, keys.toArray(String[]::new), dataset)
                    .map((row, context) -> new Place(row.getString(1), row.getString(2), row.getLong(3), row.getInt(4)))
                    .forEach(place -> found.put(place.key(), place));
        }
        return found;
    }

    public boolean knows(String key) {
        return !find(List.of(key)).isEmpty() || !ofBatches(List.of(key)).isEmpty();
    }

    /** Those that a whole batch has. */
    Set<String> ofBatches(List<String> keys) {
        return keys.isEmpty()
                ? Set.of()
                : transaction
                        .select("""
                                SELECT name FROM unnest(?::text[]) asked (name), LATERAL (
                                    SELECT FROM batches WHERE dataset = ? AND idempotency_key = name LIMIT 1) b
                                """, keys.toArray(String[]::new), dataset)
                        .mapTo(String.class)
                        .set();
    }

    void add(List<Place> places) {
        if (!places.isEmpty()) {
            transaction
                    .createUpdate("INSERT INTO event_keys SELECT :dataset, * FROM unnest(:keys, :hashes, :ids, :rows)")
                    .bind("dataset", dataset)
                    .bindArray(
                            "keys",
                            String.class,
                            places.stream().map(Place::key).toList())
                    .bindArray(
                            "hashes",
                            String.class,
                            places.stream().map(Place::sha256).toList())
                    .bindArray(
                            "ids",
                            Long.class,
                            places.stream().map(Place::batchId).toList())
                    .bindArray(
                            "rows",
                            Integer.class,
                            places.stream().map(Place::rowsBefore).toList())
                    .execute();
        }
    }

    /** For a batch of one request, which takes the key for its own. */
    Optional<String> takeOnly(long batchId) {
        return transaction
                .select(
                        "DELETE FROM event_keys WHERE dataset = ? AND batch_id = ? AND rows_before = 0 RETURNING idempotency_key",
                        dataset,
                        batchId)
                .mapTo(String.class)
                .findOne();
    }
}
