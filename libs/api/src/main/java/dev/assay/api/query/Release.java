package dev.assay.api.query;

import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Tables that changed in one step. Their new versions all bear its time.
 *
 * @param id such as {@code release-12}; the number rises in the order of publication
 */
public record Release(String id, Instant publishedAt, String runId, List<TableName> tables) {
    public static final String PREFIX = "release-";

    public static String idOf(long number) {
        return PREFIX + number;
    }

    public static Optional<Long> numberIn(String id) {
        return id.matches(PREFIX + "[0-9]{1,18}")
                ? Optional.of(Long.parseLong(id.substring(PREFIX.length())))
                : Optional.empty();
    }

    public long number() {
        return numberIn(id).orElseThrow();
    }
}
