package dev.assay.ingest.app.landing;

import dev.assay.core.AssayException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request of events that may share a batch.
 *
 * @param shape equal for requests that are judged together as each would be alone
 * @param ordered whether the order of batches decides between its rows and others
 * @param sha256 of the file that it would be alone
 * @param lines its events, with a character for each byte
 */
public record Joining(
        List<Integer> majors,
        String shape,
        boolean ordered,
        @Nullable String key,
        String sha256,
        String lines,
        int events) {
    public sealed interface Result {}

    /** @param repeat whether an earlier request with its key has brought the events */
    public record Joined(long batchId, int rowsBefore, boolean repeat) implements Result {}

    /** Nothing was stored: it is to be a batch of its own, or to repeat one that has landed. */
    public record Alone() implements Result {}

    public record Refused(AssayException why) implements Result {}
}
