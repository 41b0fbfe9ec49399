package dev.assay.stored;

import static dev.assay.stored.Codec.BOOLEAN;
import static dev.assay.stored.Codec.INSTANT;
import static dev.assay.stored.Codec.INT;
import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.label;
import static dev.assay.stored.Codec.object;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.FileFormat;
import dev.assay.api.batches.Substitution;
import dev.assay.api.lineage.BatchSet;
import java.util.List;

/** How batches are stored, in their ledger and in the summaries of snapshots. */
public final class BatchFormats {
    public static final Codec<Feed.Offsets> OFFSETS = object(in -> new Feed.Offsets(
            in.get("topic", Feed.Offsets::topic, TEXT),
            in.get("partition", Feed.Offsets::partition, INT),
            in.get("from", Feed.Offsets::from, LONG),
            in.get("until", Feed.Offsets::until, LONG)));

    public static final StoredFormat<Feed> FEED = new StoredFormat<>(
            "feed",
            1,
            object(in -> new Feed(
                    in.get("kind", Feed::kind, label(Feed.Kind.class)),
                    in.optional("source", Feed::source, TEXT),
                    in.optional("cursor", Feed::cursor, TEXT),
                    in.get("offsets", Feed::offsets, OFFSETS.list()),
                    in.orElse("again", Feed::again, BOOLEAN, false),
                    in.optional("delivery", Feed::delivery, TEXT),
                    in.orElse("shared", Feed::shared, BOOLEAN, false))));

    public static final StoredFormat<Substitution> SUBSTITUTION = new StoredFormat<>(
            "substitution",
            1,
            object(in -> new Substitution(
                    in.get("kind", Substitution::kind, label(Substitution.Kind.class)),
                    in.get("of", Substitution::of, LONG),
                    in.get("place", Substitution::place, LONG),
                    in.get("placed_at", Substitution::placedAt, INSTANT),
                    in.get("resends", Substitution::resends, LONG.list()),
                    in.optional("by", Substitution::by, TEXT),
                    in.optional("reason", Substitution::reason, TEXT))));

    public static final StoredFormat<List<Batch.Original>> ORIGINALS = new StoredFormat<>(
            "originals",
            1,
            Codec.<Batch.Original>object(in -> new Batch.Original(
                            in.get("name", Batch.Original::name, TEXT),
                            in.get("bytes", Batch.Original::bytes, LONG),
                            in.get("sha256", Batch.Original::sha256, TEXT),
                            in.get("path", Batch.Original::path, TEXT)))
                    .list());

    private static final Codec<BronzeBatch.Source> FILE = object(in -> new BronzeBatch.Source(
            in.get("name", BronzeBatch.Source::name, TEXT),
            in.get("format", BronzeBatch.Source::format, label(FileFormat.class)),
            in.get("first_row", BronzeBatch.Source::firstRow, LONG),
            in.get("rows", BronzeBatch.Source::rows, LONG),
            in.get("notes", BronzeBatch.Source::notes, TEXT.list())));

    public static final StoredFormat<BronzeBatch> BRONZE_BATCH = new StoredFormat<>(
            "bronze-batch",
            1,
            object(in -> new BronzeBatch(
                    in.get("dataset", BronzeBatch::dataset, TEXT),
                    in.get("batch_id", BronzeBatch::batchId, LONG),
                    in.get("ingested_at", BronzeBatch::ingestedAt, INSTANT),
                    in.get("read_with", BronzeBatch::readWith, TEXT),
                    in.get("rows", BronzeBatch::rows, LONG),
                    in.get("columns", BronzeBatch::columns, TEXT.list()),
                    in.get("common_columns", BronzeBatch::commonColumns, TEXT.list()),
                    in.get("files", BronzeBatch::files, FILE.list()),
                    in.get("feed", BronzeBatch::feed, FEED.codec()),
                    in.optional("substitution", BronzeBatch::substitution, SUBSTITUTION.codec()))));

    private static final Codec<BatchSet.Range> RANGE = object(in -> new BatchSet.Range(
            in.get("first", BatchSet.Range::first, LONG), in.get("last", BatchSet.Range::last, LONG)));

    public static final StoredFormat<BatchSet> BATCH_SET =
            new StoredFormat<>("batch-set", 1, RANGE.list().as(BatchSet::new, BatchSet::ranges));

    private BatchFormats() {}
}
