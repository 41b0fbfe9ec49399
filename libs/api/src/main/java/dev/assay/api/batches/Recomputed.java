package dev.assay.api.batches;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of a model a build computed.
 *
 * @param count the number of partitions in which rows changed, unless it was the whole
 * @param partitions the first of them, such as {@code day=2026-05-01}
 * @param because why it had to be the whole
 * @param added rows, unless it was the whole; a row that changed is both added and removed
 */
public record Recomputed(
        boolean whole,
        int count,
        List<String> partitions,
        @Nullable String because,
        @Nullable Long added,
        @Nullable Long removed) {
    /** A run's record passes through Temporal, which limits its size. */
    private static final int LISTED = 100;

    public static Recomputed of(long added, long removed, List<String> partitions) {
        return new Recomputed(
                false, partitions.size(), partitions.stream().limit(LISTED).toList(), null, added, removed);
    }

    public static Recomputed wholeBecause(String why) {
        return new Recomputed(true, 0, List.of(), why, null, null);
    }
}
