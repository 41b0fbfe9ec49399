package dev.assay.api.batches;

import dev.assay.core.Labelled;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says that a batch takes an earlier one's place in the order, wholly or in some rows.
 *
 * @param of the batch that it replaces, or whose rows it settles
 * @param place the first batch that had this place
 * @param placedAt when that one was ingested
 * @param resends batches of the same files that came without saying what they replace; if blocked, they are given up
 * @param by who asked for it
 */
public record Substitution(
        Kind kind,
        long of,
        long place,
        Instant placedAt,
        List<Long> resends,
        @Nullable String by,
        @Nullable String reason) {

    public enum Kind implements Labelled {
        /** The same files, under other settings for reading them. */
        REREAD,
        REPLACEMENT,
        /** Each row stands for the rejected row that has its number. */
        CORRECTIONS,
        /** Each row is empty, and says that the rejected row with its number stays out. */
        DISMISSALS;

        /** Whether the other batch stays, and only some of its rows are settled. */
        public boolean amends() {
            return this == CORRECTIONS || this == DISMISSALS;
        }
    }

    public boolean amends() {
        return kind.amends();
    }
}
