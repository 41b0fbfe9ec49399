package dev.assay.ingest.app.landing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Upload;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.runs.Backlog;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.ingest.sources.JsonLines;
import dev.assay.sealing.CellCipher;
import dev.assay.sealing.SealKey;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Batches that still take events, in PostgreSQL. Each has its id, and so its place in the order, from its first event
 * on. Any replica may add to one or land it.
 */
@Singleton
public class OpenBatches {
    private static final int FETCHED_AT_ONCE = 64;

    private final Jdbi jdbi;
    private final Clock clock;
    private final KeyStore keys;
    private final Uploads uploads;
    private final LandingFolder folder;
    private final Landing landing;
    private final Admission admission;

    OpenBatches(
            Jdbi jdbi,
            Clock clock,
            KeyStore keys,
            Uploads uploads,
            LandingFolder folder,
            Landing landing,
            Admission admission) {
        this.jdbi = jdbi;
        this.clock = clock;
        this.keys = keys;
        this.uploads = uploads;
        this.folder = folder;
        this.landing = landing;
        this.admission = admission;
    }

    /** One commit stores all that have joined. */
    public List<Joining.Result> add(DatasetEntry dataset, List<Joining> requests) {
        boolean personal = landing.isPersonal(dataset);
        return jdbi.inTransaction(transaction -> {
            BatchLedger.lock(transaction, dataset.name());
            return new GroupCommit(
                            transaction,
                            dataset.name(),
                            personal,
                            keys,
                            first -> open(transaction, dataset, personal, first))
                    .add(requests);
        });
    }

    /** Does nothing if it has landed. The batch is then on the list of those that need a run. */
    public void land(PromoteRequest batch) {
        String dataset = batch.dataset();
        jdbi.inTransaction(transaction -> {
                    BatchLedger.lock(transaction, dataset);
                    return transaction
                            .select(
                                    "SELECT * FROM open_batches WHERE dataset = ? AND batch_id = ?",
                                    dataset,
                                    batch.batchId())
                            .map((row, context) -> OpenBatch.read(row))
                            .findOne()
                            .map(open -> land(transaction, dataset, open));
                })
                .ifPresent(upload -> uploads.discard(upload.uploadId()));
    }

    /** For whatever must reach every row that was acknowledged. */
    public void landAll(String dataset) {
        where("dataset = ?", dataset).forEach(this::land);
    }

    public List<PromoteRequest> openedBefore(Instant time) {
        return where("opened_at < ?", time);
    }

    private List<PromoteRequest> where(String condition, Object value) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT dataset, batch_id FROM open_batches WHERE " + condition + " ORDER BY batch_id", value)
                .map((row, context) -> new PromoteRequest(row.getString(1), row.getLong(2)))
                .list());
    }

    private OpenBatch open(Handle transaction, DatasetEntry dataset, boolean personal, Joining first) {
        admission.requireRoomBeside(
                dataset.name(),
                transaction
                        .select(
                                "SELECT count(*), count(*) FILTER (WHERE dataset = ?) FROM open_batches",
                                dataset.name())
                        .map((row, context) -> new Backlog(row.getLong(1), row.getLong(2)))
                        .one());
        Optional<String> seal = personal ? Optional.of("events " + UUID.randomUUID()) : Optional.empty();
        seal.ifPresent(keys::newForFile);
        return transaction
                .createQuery("""
                        INSERT INTO open_batches VALUES (:dataset, :batchId, :domain, :majors, :shape, :seal, :now)
                        RETURNING *
                        """)
                .bind("dataset", dataset.name())
                .bind("batchId", landing.nextId(transaction, dataset))
                .bind("domain", dataset.domain())
                .bindArray("majors", Integer.class, first.majors())
                .bind("shape", first.shape())
                .bind("seal", seal.orElse(null))
                .bind("now", clock.instant())
                .map((row, context) -> OpenBatch.read(row))
                .one();
    }

    private Upload land(Handle transaction, String dataset, OpenBatch open) {
        Upload upload = uploads.write("events.jsonl", open.isPersonal(), out -> copy(transaction, dataset, open, out));
        List<Upload> files = List.of(uploads.take(transaction, upload.uploadId()));
        boolean shared = open.requests() > 1;
        Optional<String> key = shared ? Optional.empty() : new EventKeys(transaction, dataset).takeOnly(open.batchId());
        BatchLedger.insert(
                transaction,
                new Batch(
                        dataset,
                        open.batchId(),
                        key.orElse(Feed.Kind.HTTP.label() + ":" + upload.uploadId()),
                        open.majors(),
                        // Later batches may have landed first, and these times rise with the ids.
                        open.openedAt(),
                        clock.instant(),
                        shared ? Feed.HTTP_SHARED : Feed.HTTP,
                        folder.keep(open.domain(), open.batchId(), dataset, files),
                        null,
                        null));
        transaction.execute("INSERT INTO unpromoted VALUES (?, ?)", dataset, open.batchId());
        transaction.execute("DELETE FROM open_batches WHERE dataset = ? AND batch_id = ?", dataset, open.batchId());
        Optional.ofNullable(open.seal()).ifPresent(keys::destroyOfFile);
        return upload;
    }

    private void copy(Handle transaction, String dataset, OpenBatch open, OutputStream out) throws IOException {
        Optional<SealKey> sealedUnder =
                Optional.ofNullable(open.seal()).map(seal -> keys.ofFile(seal).orElseThrow());
        CellCipher cipher = new CellCipher();
        out.write(JsonLines.BYTE_ORDER_MARK.getBytes(UTF_8));
        for (String lines : transaction
                .select(
                        "SELECT lines FROM open_events WHERE dataset = ? AND batch_id = ? ORDER BY rows_before",
                        dataset,
                        open.batchId())
                .setFetchSize(FETCHED_AT_ONCE)
                .mapTo(String.class)) {
            out.write(sealedUnder
                    .map(key -> cipher.open(lines, Map.of(key.id(), key)).orElseThrow())
                    .orElse(lines)
                    .getBytes(ISO_8859_1));
        }
    }
}
