package dev.assay.api.batches;

import dev.assay.api.checks.Check;
import dev.assay.core.Labelled;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one batch fared against one major version of its contract. Only a retry or a revert gives it another.
 *
 * @param runId the run that gave it; null if it is inherited
 * @param orphans those of the rejected rows that only wait for a parent
 * @param staleKeys keys that keep an older row, since this batch's newer one is in quarantine
 * @param rejections most rows first
 * @param checks the rules about the table, and any limit on the batch that it exceeded
 * @param newColumns in the batch but not in the contract; bronze keeps them
 * @param missingColumns optional in the contract and not in the batch
 * @param conventions what was detected of how numbers and dates are written, such as "decimal comma in price"
 */
public record Verdict(
        String dataset,
        int major,
        long batchId,
        Instant ingestedAt,
        String contractVersion,
        @Nullable String runId,
        Status status,
        @Nullable String blockedBecause,
        RowCounts rows,
        long orphans,
        long staleKeys,
        List<Rejection> rejections,
        List<Check> checks,
        List<String> newColumns,
        List<String> missingColumns,
        List<String> conventions) {

    public enum Status implements Labelled {
        PUBLISHED,
        BLOCKED,
        /** An earlier major accepted the batch, and this one's table was built with it. Its counts are zero. */
        INHERITED,
        /** It was accepted, and has been taken out again. Its counts are those that it had. */
        REVERTED,
        /** Its rows have outlived the contract's retention. */
        EXPIRED,
        /** It was blocked, and has been given up or read again as another batch. */
        VOID
    }

    public static Verdict inherited(
            String dataset, int major, long batchId, Instant ingestedAt, String contractVersion) {
        return new Verdict(
                dataset,
                major,
                batchId,
                ingestedAt,
                contractVersion,
                null,
                Status.INHERITED,
                null,
                RowCounts.NONE,
                0,
                0,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
    }

    public Verdict withdrawnBy(String run) {
        return ended(run, accepted() ? Status.REVERTED : Status.VOID);
    }

    public Verdict expiredBy(String run) {
        return ended(run, Status.EXPIRED);
    }

    /** The same end of a batch, for a major that never had it. */
    public Verdict endedIn(int other, String version, String run) {
        return inherited(dataset, other, batchId, ingestedAt, version).ended(run, status);
    }

    /** For a batch that passed, in a delivery of which another did not. */
    public Verdict heldBackSince(String run, long read, String because) {
        Check whole = new Check(
                Check.DELIVERY, Check.Severity.INFO, Check.Status.FAILED, null, "every batch accepted", because, null);
        return new Verdict(
                dataset,
                major,
                batchId,
                ingestedAt,
                contractVersion,
                run,
                Status.BLOCKED,
                because,
                RowCounts.blocked(read, 0),
                0,
                0,
                List.of(),
                Stream.concat(checks.stream(), Stream.of(whole)).toList(),
                newColumns,
                missingColumns,
                conventions);
    }

    /** Whether it is blocked only because another batch of its delivery is. */
    public boolean heldBack() {
        return blocked() && checks.stream().anyMatch(check -> check.name().equals(Check.DELIVERY));
    }

    private Verdict ended(String run, Status end) {
        return new Verdict(
                dataset,
                major,
                batchId,
                ingestedAt,
                contractVersion,
                run,
                end,
                blockedBecause,
                rows,
                orphans,
                staleKeys,
                rejections,
                checks,
                newColumns,
                missingColumns,
                conventions);
    }

    /** The checks that block it beside the one that {@code blockedBecause} words. */
    public List<Check> furtherStops() {
        List<Check> stops = checks.stream().filter(Check::blocks).toList();
        return stops.stream()
                .skip(1)
                .filter(check -> !String.valueOf(blockedBecause).contains(check.summary()))
                .toList();
    }

    public TableName table() {
        return TableName.versioned(Layer.SILVER, dataset, major);
    }

    public boolean blocked() {
        return status == Status.BLOCKED;
    }

    /** Whether the major's table is made with this batch. */
    public boolean accepted() {
        return status == Status.PUBLISHED || status == Status.INHERITED;
    }
}
