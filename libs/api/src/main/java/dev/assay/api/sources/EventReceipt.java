package dev.assay.api.sources;

import dev.assay.api.Problem;
import dev.assay.api.runs.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a request of events. All of them are stored, the rejected ones too.
 *
 * @param runId null while no run could be started; one is as soon as it can be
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

    /** @param event its place in the request, from 1 */
    public record Rejected(long event, int major, List<String> reasons) {}
}
