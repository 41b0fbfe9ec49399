package dev.assay.api;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param next pass it as {@code after} for the next page; null on the last
 */
public record Page<T>(List<T> items, @Nullable String next) {
    public static final int LARGEST = 1000;

    /** @param fetched up to one more than the limit, which shows that there is a next page */
    public static <T> Page<T> of(List<T> fetched, int limit, Function<T, String> cursor) {
        return fetched.size() <= limit
                ? new Page<>(fetched, null)
                : new Page<>(List.copyOf(fetched.subList(0, limit)), cursor.apply(fetched.get(limit - 1)));
    }
}
