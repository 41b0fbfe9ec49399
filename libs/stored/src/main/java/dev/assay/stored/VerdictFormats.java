package dev.assay.stored;

import static dev.assay.stored.Codec.DECIMAL;
import static dev.assay.stored.Codec.INSTANT;
import static dev.assay.stored.Codec.INT;
import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.label;
import static dev.assay.stored.Codec.object;

import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import java.util.List;

/** How silver's verdicts are stored. */
public final class VerdictFormats {
    public static final Codec<Check> CHECK = object(in -> new Check(
            in.get("name", Check::name, TEXT),
            in.get("severity", Check::severity, label(Check.Severity.class)),
            in.get("status", Check::status, label(Check.Status.class)),
            in.optional("value", Check::value, DECIMAL),
            in.get("expected", Check::expected, TEXT),
            in.optional("detail", Check::detail, TEXT),
            in.optional("accepted_because", Check::acceptedBecause, TEXT)));

    public static final Codec<Rejection> REJECTION = object(in -> new Rejection(
            in.optional("column", Rejection::column, TEXT),
            in.get("reason", Rejection::reason, TEXT),
            in.get("rows", Rejection::rows, LONG),
            in.get("first_row", Rejection::firstRow, LONG),
            in.optional("example", Rejection::example, TEXT),
            in.get("stray_values", Rejection::strayValues, TEXT.list())));

    private static final Codec<RowCounts> ROW_COUNTS = object(in -> new RowCounts(
            in.get("read", RowCounts::read, LONG),
            in.get("inserted", RowCounts::inserted, LONG),
            in.get("updated", RowCounts::updated, LONG),
            in.get("deleted", RowCounts::deleted, LONG),
            in.get("unchanged", RowCounts::unchanged, LONG),
            in.get("superseded", RowCounts::superseded, LONG),
            in.get("rejected", RowCounts::rejected, LONG),
            in.get("erased", RowCounts::erased, LONG),
            in.get("held", RowCounts::held, LONG),
            in.get("removed", RowCounts::removed, LONG)));

    public static final StoredFormat<Verdict> VERDICT = new StoredFormat<>(
            "verdict",
            1,
            object(in -> new Verdict(
                    in.get("dataset", Verdict::dataset, TEXT),
                    in.get("major", Verdict::major, INT),
                    in.get("batch_id", Verdict::batchId, LONG),
                    in.get("ingested_at", Verdict::ingestedAt, INSTANT),
                    in.get("contract_version", Verdict::contractVersion, TEXT),
                    in.optional("run_id", Verdict::runId, TEXT),
                    in.get("status", Verdict::status, label(Verdict.Status.class)),
                    in.optional("blocked_because", Verdict::blockedBecause, TEXT),
                    in.get("rows", Verdict::rows, ROW_COUNTS),
                    in.get("orphans", Verdict::orphans, LONG),
                    in.orElse("stale_keys", Verdict::staleKeys, LONG, 0L),
                    in.get("rejections", Verdict::rejections, REJECTION.list()),
                    in.get("checks", Verdict::checks, CHECK.list()),
                    in.get("new_columns", Verdict::newColumns, TEXT.list()),
                    in.get("missing_columns", Verdict::missingColumns, TEXT.list()),
                    in.get("conventions", Verdict::conventions, TEXT.list()))));

    public static final StoredFormat<List<Verdict>> VERDICTS =
            new StoredFormat<>("verdicts", 1, VERDICT.codec().list());

    private VerdictFormats() {}
}
