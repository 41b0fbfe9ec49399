package dev.assay.ingest.app.landing;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.database.AdvisoryLocks;
import dev.assay.stored.BatchFormats;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.StatementContext;

/** Every batch that was ever acknowledged. */
@Singleton
public class BatchLedger {
    private static final int PAGE = 500;

    private final Jdbi jdbi;

    BatchLedger(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    public Batch get(String dataset, long batchId) {
        return jdbi.withHandle(handle -> handle.select(
                                "SELECT * FROM batches WHERE dataset = ? AND batch_id = ?", dataset, batchId)
                        .map(BatchLedger::batch)
                        .findOne())
                .orElseThrow(() -> new AssayException(ErrorCode.NOT_FOUND, dataset + " has no batch " + batchId + "."));
    }

    /** Newest first. */
    public List<Batch> list(String dataset, long below, int limit) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT * FROM batches WHERE dataset = ? AND batch_id < ? ORDER BY batch_id DESC LIMIT ?",
                        dataset,
                        below,
                        limit)
                .map(BatchLedger::batch)
                .list());
    }

    /** Newest first. It reads a page at a time, and holds no connection in between. */
    public Stream<Batch> all(String dataset) {
        return Stream.iterate(
                        list(dataset, Long.MAX_VALUE, PAGE),
                        page -> !page.isEmpty(),
                        page -> list(dataset, page.get(page.size() - 1).batchId(), PAGE))
                .flatMap(List::stream);
    }

    /** The id of the last batch that had landed by then, or 0. */
    public long landedThrough(String dataset, Instant limit) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT coalesce(max(batch_id), 0) FROM batches WHERE dataset = ? AND landed_at < ?",
                        dataset,
                        limit)
                .mapTo(Long.class)
                .one());
    }

    /** Oldest first. */
    public List<Batch> notInBronze(String dataset) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT * FROM batches WHERE dataset = ? AND bronze IS NULL ORDER BY batch_id", dataset)
                .map(BatchLedger::batch)
                .list());
    }

    /** By dataset, and then oldest first. */
    public List<Batch> ofDelivery(String id) {
        List<Batch> batches = jdbi.withHandle(handle -> ofDelivery(handle, id));
        if (batches.isEmpty()) {
            throw new AssayException(
                    ErrorCode.NOT_FOUND, "There is no delivery " + id + ". `assay runs` shows the id of each.");
        }
        return batches;
    }

    static List<Batch> ofDelivery(Handle handle, String id) {
        return handle.select("SELECT * FROM batches WHERE delivery = ? ORDER BY dataset, batch_id", id)
                .map(BatchLedger::batch)
                .list();
    }

    public void recordBronze(BronzeBatch bronze) {
        jdbi.useHandle(handle -> handle.execute(
                "UPDATE batches SET bronze = ?::json WHERE dataset = ? AND batch_id = ?",
                BatchFormats.BRONZE_BATCH.write(bronze),
                bronze.dataset(),
                bronze.batchId()));
    }

    public void forget(String dataset) {
        jdbi.useTransaction(transaction -> {
            transaction.execute("DELETE FROM event_keys WHERE dataset = ?", dataset);
            transaction.execute("DELETE FROM batches WHERE dataset = ?", dataset);
        });
    }

    /** Until the transaction ends, no other landing in this dataset can look for a key or take an id. */
    public static void lock(Handle transaction, String dataset) {
        AdvisoryLocks.holdFor(transaction, "landing " + dataset);
    }

    public static Optional<Batch> withKey(Handle transaction, String dataset, String key) {
        return transaction
                .select(
                        "SELECT * FROM batches WHERE dataset = ? AND idempotency_key = ? ORDER BY batch_id DESC LIMIT 1",
                        dataset,
                        key)
                .map(BatchLedger::batch)
                .findOne();
    }

    static Optional<Batch> newestSeed(Handle handle, String dataset) {
        return handle.select(
                        "SELECT * FROM batches WHERE dataset = ? AND feed ->> 'kind' = ? ORDER BY batch_id DESC LIMIT 1",
                        dataset,
                        Feed.Kind.SEED.label())
                .map(BatchLedger::batch)
                .findOne();
    }

    /** Whether no delivery has a later place than this one, or has taken its own. */
    static boolean isLast(Handle transaction, Batch batch) {
        return !isFollowed(transaction, batch, Long.MAX_VALUE);
    }

    /** Unlike {@link #isLast}, it does not count a batch that has taken this one's place. */
    static boolean hasLaterPlace(Handle transaction, Batch batch) {
        return transaction
                .select(
                        "SELECT EXISTS (SELECT FROM batches WHERE dataset = ? AND place > ?)",
                        batch.dataset(),
                        batch.place())
                .mapTo(Boolean.class)
                .one();
    }

    static boolean holdsItsPlace(Handle transaction, Batch batch) {
        return !isFollowed(transaction, batch, batch.place());
    }

    private static boolean isFollowed(Handle transaction, Batch batch, long lastPlace) {
        return transaction
                .select(
                        "SELECT EXISTS (SELECT FROM batches WHERE dataset = ? AND (place, batch_id) > (?, ?) AND place <= ? AND NOT amends)",
                        batch.dataset(),
                        batch.place(),
                        batch.batchId(),
                        lastPlace)
                .mapTo(Boolean.class)
                .one();
    }

    /** The batches after this one that have these very files, under whatever names. */
    static List<Long> withContent(Handle transaction, Batch after, List<String> sha256s) {
        return transaction
                .createQuery("""
                        SELECT batch_id FROM batches WHERE dataset = :dataset AND batch_id > :batchId
                        AND ARRAY(SELECT file ->> 'sha256' FROM json_array_elements(files) file) = :hashes::text[] ORDER BY 1
                        """)
                .bindMethods(after)
                .bindArray("hashes", String.class, sha256s)
                .mapTo(Long.class)
                .list();
    }

    static Instant deliveredAt(Handle transaction, String dataset, long batchId) {
        return transaction
                .select("SELECT delivered_at FROM batches WHERE dataset = ? AND batch_id = ?", dataset, batchId)
                .mapTo(Instant.class)
                .one();
    }

    static long nextId(Handle transaction, String dataset) {
        return transaction.select("""
                        INSERT INTO last_batch_ids VALUES (?, 1)
                        ON CONFLICT (dataset) DO UPDATE SET batch_id = last_batch_ids.batch_id + 1
                        RETURNING batch_id
                        """, dataset).mapTo(Long.class).one();
    }

    static void insert(Handle transaction, Batch batch) {
        transaction
                .createUpdate("""
                        INSERT INTO batches (dataset, batch_id, idempotency_key, majors, landed_at, delivered_at, feed, files, substitution)
                        VALUES (:dataset, :batchId, :idempotencyKey, :majorList, :landedAt, :deliveredAt, :feedJson::json, :fileList::json,
                                :substitutionJson::json)
                        """)
                .bindMethods(batch)
                .bindArray("majorList", Integer.class, batch.majors())
                .bind("feedJson", BatchFormats.FEED.write(batch.feed()))
                .bind("fileList", BatchFormats.ORIGINALS.write(batch.files()))
                .bind(
                        "substitutionJson",
                        batch.substitution() == null ? null : BatchFormats.SUBSTITUTION.write(batch.substitution()))
                .execute();
    }

    static void recordRepeat(Handle transaction, Batch batch, List<Integer> majors, Instant now) {
        transaction
                .createUpdate("""
                        UPDATE batches SET majors = :majorList, delivered_at = :now
                        WHERE dataset = :dataset AND batch_id = :batchId
                        """)
                .bindMethods(batch)
                .bindArray("majorList", Integer.class, majors)
                .bind("now", now)
                .execute();
    }

    private static Batch batch(ResultSet row, StatementContext context) throws SQLException {
        String bronze = row.getString("bronze");
        String substitution = row.getString("substitution");
        return new Batch(
                row.getString("dataset"),
                row.getLong("batch_id"),
                row.getString("idempotency_key"),
                List.of((Integer[]) row.getArray("majors").getArray()),
                row.getTimestamp("landed_at").toInstant(),
                row.getTimestamp("delivered_at").toInstant(),
                BatchFormats.FEED.read(row.getString("feed")),
                BatchFormats.ORIGINALS.read(row.getString("files")),
                bronze == null ? null : BatchFormats.BRONZE_BATCH.read(bronze),
                substitution == null ? null : BatchFormats.SUBSTITUTION.read(substitution));
    }
}
