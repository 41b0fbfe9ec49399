package dev.assay.tables;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a table, by the value of each field of its {@link Partitioning}.
 *
 * @param keys Iceberg's own values as text: days, microseconds, months and so on since 1970, and a decimal unscaled
 */
public record Partition(List<@Nullable String> keys) {
    /** The only one of a table that is not partitioned. */
    public static final Partition WHOLE = new Partition(List.of());
}
