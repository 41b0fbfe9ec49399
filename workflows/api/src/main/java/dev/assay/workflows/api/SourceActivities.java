package dev.assay.workflows.api;

import dev.assay.api.Problem;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Range;
import dev.assay.api.sources.Source;
import dev.assay.core.ErrorCode;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Of ingest-service. A batch lands in one transaction with how far its source has been read. */
@ActivityInterface
public interface SourceActivities {
    /** @param backfill null for whatever is new */
    Fetched fetchSource(Source source, @Nullable Range backfill);

    /** The batch's run has come to an end that another would not change. */
    void settleBatch(PromoteRequest batch);

    /** Those of the dataset's batches that came from the source, and have rows that it will not bring again. */
    List<Long> stillNeeded(Source source, List<Long> batchIds);

    /**
     * @param unpromoted the source's batches that are not settled, oldest first; an earlier run may have left some
     * @param more whether another fetch would find more at once
     * @param trouble what was wrong with the source; there may be batches all the same
     */
    record Fetched(
            List<PromoteRequest> unpromoted,
            boolean more,
            List<String> notes,
            @Nullable Problem trouble) {
        public boolean failedWith(ErrorCode code) {
            return trouble != null && trouble.code().equals(code.name());
        }
    }
}
