package dev.assay.api.batches;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of an incremental model a build computed.
 *
 * @param count the number of partitions, unless it was the whole
 * @param partitions the first of them, such as {@code day=2026-05-01}
 * @param because why it had to be the whole
 */
public record Recomputed(
        boolean whole,
        int count,
        List<String> partitions,
        @Nullable String because) {
    /** A run's record passes through Temporal, which limits its size. */
    private static final int LISTED = 100;

    public static Recomputed of(List<String> partitions) {
        return new Recomputed(
                false, partitions.size(), partitions.stream().limit(LISTED).toList(), null);
    }

    public static Recomputed wholeBecause(String why) {
        return new Recomputed(true, 0, List.of(), why);
    }
}
