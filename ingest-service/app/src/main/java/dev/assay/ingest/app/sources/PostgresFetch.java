package dev.assay.ingest.app.sources;

import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.object;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Upload;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Range;
import dev.assay.api.sources.Source;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.app.landing.BatchLedger;
import dev.assay.ingest.app.landing.Uploads;
import dev.assay.ingest.app.sources.SourceLedger.Delivery;
import dev.assay.ingest.app.sources.SourceLedger.Position;
import dev.assay.ingest.sources.postgres.PostgresReader;
import dev.assay.ingest.sources.postgres.RowHashes;
import dev.assay.ingest.sources.postgres.Watermark;
import dev.assay.stored.StoredFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lands a table or a query as one batch: whole, from its cursor, or a range of that.
 *
 * @param modes those of the majors that it feeds
 */
record PostgresFetch(
        Source source,
        Set<LoadSettings.Mode> modes,
        PostgresReader reader,
        SourceLedger ledger,
        BatchLedger batches,
        Uploads uploads) {
    private static final StoredFormat<Mark> MARK = new StoredFormat<>(
            "postgres-position",
            1,
            object(in -> new Mark(
                    in.optional("table", Mark::table, TEXT),
                    in.optional("cursor", Mark::cursor, TEXT),
                    in.optional("floor", Mark::floor, TEXT),
                    in.optional("start", Mark::start, TEXT),
                    in.optional("watermark", Mark::watermark, Watermark.CODEC),
                    in.optional("columns", Mark::columns, TEXT.list()))));

    /** A floor means nothing in another table or column. Release 0.1.0 stored only the first three. */
    private record Mark(
            @Nullable String table,
            @Nullable String cursor,
            @Nullable String floor,
            @Nullable String start,
            @Nullable Watermark watermark,
            @Nullable List<String> columns) {

        PostgresReader.Position with(RowHashes seen) {
            return watermark == null || columns == null
                    ? new PostgresReader.Position(floor, seen)
                    : new PostgresReader.Position(floor, seen, watermark, columns);
        }
    }

    Remarks fetch(@Nullable Range backfill) {
        if (backfill == null) {
            return reader.place().cursor() == null && !modes.contains(LoadSettings.Mode.APPEND) ? whole() : whatIsNew();
        }
        try (Spooled<Range> rows = Spooled.of(uploads, source.name(), lines -> {
            reader.readRange(backfill, lines);
            return backfill;
        })) {
            rows.delivery(feed(null, false)).ifPresent(delivery -> ledger.land(source, delivery));
        }
        return Remarks.NONE;
    }

    private Remarks whatIsNew() {
        boolean whole = reader.place().cursor() == null;
        if (whole && modes.size() > 1) {
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    "One major of %1$s is appended and needs only the new rows, and another needs them all. Give each a source of its own, as in `dataset: %1$s@1`."
                            .formatted(source.onlyDataset()));
        }
        Position stored = ledger.position(source);
        Optional<Mark> mark = stored.as(MARK).filter(this::goesOnFrom);
        PostgresReader.Position last = mark.map(known -> known.with(stored.seen()))
                .orElse(new PostgresReader.Position(source.start(), RowHashes.NONE));
        try (Spooled<PostgresReader.Read> rows = Spooled.of(
                uploads,
                source.name(),
                lines -> whole
                        ? reader.readAdded(last, lines)
                        : reader.readFrom(last, modes.contains(LoadSettings.Mode.APPEND), lines))) {
            PostgresReader.Position next = rows.result().next();
            // Release 0.1.0 kept no hashes of a whole read, so only its last batch says what is loaded.
            boolean known = mark.isPresent() && !(whole && last.columns().isEmpty());
            boolean repeat =
                    mark.isPresent() && !known && sameAsNewest(rows.upload()).isPresent();
            if (rows.records() > 0 || !next.equals(last)) {
                ledger.advance(
                        source,
                        stored.movedTo(MARK, mark(next), next.seen()),
                        rows.delivery(feed(next.watermark().reached(), known)).filter(any -> !repeat));
            }
            if (whole && rows.records() == 0) {
                ledger.recordUnchanged(source);
            }
            List<String> notes = new ArrayList<>(rows.result().notes());
            if (stored.json() != null && mark.isEmpty()) {
                notes.add(
                        "Its table or its cursor is not the one that was read before, so it was read from its start.");
            } else if (next.seen().equals(RowHashes.NONE)
                    && mark.map(Mark::floor).isPresent()) {
                notes.add("No row reaches the cursor's value " + last.floor()
                        + " any more. If the table was reset, `assay remove source " + source.name()
                        + " --purge` and `assay apply` read it anew.");
            }
            return new Remarks(false, notes, List.of());
        }
    }

    /** Refuses to read a table from its start again where that would double its rows. */
    private boolean goesOnFrom(Mark last) {
        if (!Objects.equals(last.table(), reader.place().table())) {
            return false;
        }
        if (Objects.equals(last.cursor(), reader.place().cursor())) {
            return true;
        }
        if (modes.contains(LoadSettings.Mode.APPEND)
                && (source.start() == null || source.start().equals(last.start()))) {
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    "The source's cursor has changed, and %s is appended, so it would have every row twice. Nothing was loaded. Give the source a cursor and, as `start`, the first value that is not loaded yet."
                            .formatted(source.onlyDataset()));
        }
        return false;
    }

    private Optional<Batch> sameAsNewest(Upload upload) {
        return batches.list(source.onlyDataset(), Long.MAX_VALUE, 1).stream()
                .filter(newest -> newest.files().stream()
                        .map(Batch.Original::sha256)
                        .toList()
                        .equals(List.of(upload.sha256())))
                .findFirst();
    }

    /** The position only keeps a slow read from landing after a later one. */
    private Remarks whole() {
        Position stored = ledger.position(source);
        Position next = stored.movedTo(MARK, mark(new PostgresReader.Position(null, RowHashes.NONE)), RowHashes.NONE);
        try (Spooled<Source> rows = Spooled.of(uploads, source.name(), lines -> {
            reader.readWhole(lines);
            return source;
        })) {
            // An empty file would be refused, and an empty table is news to a snapshot.
            Upload upload = rows.records() > 0
                    ? rows.upload()
                    : uploads.write(source.name() + ".json", out -> out.write(new byte[] {'[', ']'}));
            Optional<Batch> same = sameAsNewest(upload);
            String key = same.map(Batch::idempotencyKey).orElse("postgres:" + upload.uploadId());
            List<PromoteRequest> unsettled = ledger.unpromoted(source);
            ledger.advance(source, next, Optional.of(new Delivery(upload, key, false, feed(null, false))));
            // A repeat counts as a delivery, and needs no run of its own.
            same.filter(batch -> batch.bronze() != null
                            && batch.majors().equals(source.majors())
                            && !unsettled.contains(request(batch)))
                    .ifPresent(batch -> ledger.settle(request(batch)));
            return same.map(batch -> Remarks.noting("It is as it was in batch " + batch.batchId() + "."))
                    .orElse(Remarks.NONE);
        }
    }

    private static PromoteRequest request(Batch batch) {
        return new PromoteRequest(batch.dataset(), batch.batchId());
    }

    private Mark mark(PostgresReader.Position at) {
        return new Mark(
                reader.place().table(),
                reader.place().cursor(),
                at.floor(),
                source.start(),
                at.watermark(),
                at.columns());
    }

    /** @param knownToBeNew whether the rows were held against those read before, so that equal ones are no repeat */
    private Feed feed(@Nullable String floor, boolean knownToBeNew) {
        return new Feed(Feed.Kind.POSTGRES, source.name(), floor, List.of(), knownToBeNew);
    }
}
