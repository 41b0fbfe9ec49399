package dev.assay.ingest.sources;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Upload;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.sources.Range;
import dev.assay.api.sources.Source;
import dev.assay.ingest.landing.BatchLedger;
import dev.assay.ingest.landing.Uploads;
import dev.assay.ingest.sources.SourceLedger.Delivery;
import dev.assay.ingest.sources.SourceLedger.Position;
import dev.assay.sources.postgres.PostgresReader;
import dev.assay.sources.postgres.RowHashes;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lands a table or a query as one batch: whole, from its cursor, or a range of that. */
record PostgresFetch(Source source, PostgresReader reader, SourceLedger ledger, BatchLedger batches, Uploads uploads) {

    /** A floor means nothing in another table or column. */
    private record Mark(
            @Nullable String table,
            @Nullable String cursor,
            @Nullable String floor) {}

    Remarks fetch(@Nullable Range backfill) {
        if (backfill == null) {
            return reader.place().cursor() == null ? whole() : fromCursor();
        }
        try (Spooled<Range> rows = Spooled.of(uploads, source.name(), lines -> {
            reader.readRange(backfill, lines);
            return backfill;
        })) {
            rows.delivery(feed(null)).ifPresent(delivery -> ledger.land(source, delivery));
        }
        return Remarks.NONE;
    }

    private Remarks fromCursor() {
        Position stored = ledger.position(source);
        Optional<Mark> mark = stored.as(Mark.class).filter(last -> last.equals(mark(last.floor())));
        PostgresReader.Position last = mark.map(known -> new PostgresReader.Position(known.floor(), stored.seen()))
                .orElse(new PostgresReader.Position(source.start(), RowHashes.NONE));
        try (Spooled<PostgresReader.Position> rows =
                Spooled.of(uploads, source.name(), lines -> reader.readFrom(last, lines))) {
            PostgresReader.Position next = rows.result();
            if (rows.records() > 0 || !next.equals(last)) {
                ledger.advance(
                        source, stored.movedTo(mark(next.floor()), next.seen()), rows.delivery(feed(next.floor())));
            }
            if (stored.json() != null && mark.isEmpty()) {
                return Remarks.noting(
                        "Its table or its cursor is not the one that was read before, so it was read from its start.");
            }
            return next.seen().equals(RowHashes.NONE) && mark.map(Mark::floor).isPresent()
                    ? Remarks.noting("No row reaches the cursor's value " + last.floor()
                            + " any more. If the table was reset, `assay remove source " + source.name()
                            + " --purge` and `assay apply` read it anew.")
                    : Remarks.NONE;
        }
    }

    /** The position only keeps a slow read from landing after a later one. */
    private Remarks whole() {
        Position stored = ledger.position(source);
        Position next = stored.movedTo(mark(null), RowHashes.NONE);
        try (Spooled<Source> rows = Spooled.of(uploads, source.name(), lines -> {
            reader.readWhole(lines);
            return source;
        })) {
            // An empty file would be refused, and an empty table is news to a snapshot.
            Upload upload = rows.records() > 0
                    ? rows.upload()
                    : uploads.write(source.name() + ".json", out -> out.write(new byte[] {'[', ']'}));
            Optional<Batch> same = batches.list(source.dataset(), Long.MAX_VALUE, 1).stream()
                    .filter(newest -> newest.files().stream()
                            .map(Batch.Original::sha256)
                            .toList()
                            .equals(List.of(upload.sha256())))
                    .findFirst();
            String key = same.map(Batch::idempotencyKey).orElse("postgres:" + upload.uploadId());
            List<PromoteRequest> unsettled = ledger.unpromoted(source);
            ledger.advance(source, next, Optional.of(new Delivery(upload, key, false, feed(null))));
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

    private Mark mark(@Nullable String floor) {
        return new Mark(reader.place().table(), reader.place().cursor(), floor);
    }

    private Feed feed(@Nullable String floor) {
        return new Feed(Feed.Kind.POSTGRES, source.name(), floor, List.of());
    }
}
