package dev.assay.query.overview;

import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.api.freshness.Freshness;
import dev.assay.api.query.TableDescription;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lake at a glance, as far as the caller's role reaches.
 *
 * @param tables those that it may read or feeds, and those that they are built from
 * @param datasets those that it may feed
 * @param gaps why a service could not be asked; no table is then called healthy
 */
public record Overview(
        List<TableState> tables,
        List<SourceState> sources,
        List<Reader> consumers,
        List<DatasetEntry> datasets,
        List<String> gaps) {

    /**
     * @param readable whether the caller may query it
     * @param description null for a table that is listed only because another is built from it
     * @param dataset null for a model
     * @param major null but for a dataset's own table in silver
     * @param checks of its last batch or build
     * @param rejected the rows in its quarantine; null if the caller may not read them
     */
    public record TableState(
            TableName table,
            boolean readable,
            Health health,
            List<TableName> inputs,
            @Nullable String owner,
            @Nullable String domain,
            @Nullable String dataset,
            @Nullable Integer major,
            @Nullable Instant retiresAt,
            @Nullable TableDescription description,
            @Nullable Freshness freshness,
            List<Check> checks,
            @Nullable LastBatch lastBatch,
            @Nullable LastBuild lastBuild,
            @Nullable ServedCopy copy,
            @Nullable Long rejected) {}

    public record LastBatch(
            long batchId, Verdict.Status status, @Nullable String runId) {}

    public record LastBuild(Instant at, @Nullable String runId) {}

    /** @param state {@code failed} or {@code blocked} if its last run was, else that of its schedule */
    public record SourceState(String name, String state, List<TableName> feeds) {}

    public record Reader(String name, List<TableName> reads) {}
}
