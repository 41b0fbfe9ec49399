package dev.assay.sql.incremental;

import dev.assay.core.TableName;
import java.util.List;
import java.util.Set;

/**
 * The proof that a model can be built one partition at a time.
 *
 * @param sql run on the changed rows of the followed tables, its first columns are the partition columns of every row
 *     of the model that those rows can bear on
 * @param followed under the names that the model has for them; a change to any other input can reach every partition
 */
public record PartitionTrace(String sql, Set<TableName> followed, List<Time> times) {
    /** A partition column that is a rounding of a followed table's column, if both hold times. */
    public record Time(String column, TableName table, Rounding rounding) {}
}
