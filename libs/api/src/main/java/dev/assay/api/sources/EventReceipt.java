package dev.assay.api.sources;

import dev.assay.api.Problem;
import dev.assay.api.runs.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a request of events. All of them are stored, the rejected ones too.
 *
 * @param batchId which other requests may share
 * @param runId null until their batch has a run, which it gets without the sender
 * @param status {@code running} until the contract has been applied to them
 * @param blockedBecause why none of them reached silver
 */
public record EventReceipt(
        String dataset,
        long batchId,
        @Nullable String runId,
        Run.Status status,
        long stored,
        List<Rejected> rejected,
        @Nullable String blockedBecause,
        @Nullable Problem error) {

    /** For one request of those that share this batch. */
    public EventReceipt part(long rowsBefore, long events, boolean repeat) {
        List<Rejected> own = rejected.stream()
                .filter(row -> row.event() > rowsBefore && row.event() <= rowsBefore + events)
                .map(row -> new Rejected(row.event() - rowsBefore, row.major(), row.reasons()))
                .toList();
        Run.Status ownStatus = repeat && status == Run.Status.PUBLISHED ? Run.Status.ALREADY_LOADED : status;
        return new EventReceipt(dataset, batchId, runId, ownStatus, events, own, blockedBecause, error);
    }

    /** @param event its place in the request, from 1 */
    public record Rejected(long event, int major, List<String> reasons) {}
}
