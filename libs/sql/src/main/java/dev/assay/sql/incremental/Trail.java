package dev.assay.sql.incremental;

import java.util.List;

/**
 * Leads from the changed rows of one mention of a table to the rows of the model that they can bear on.
 *
 * @param lookups to be made first, in order
 * @param sql every row that the model gains or loses agrees with one of its rows, NULL with NULL
 * @param columns the model's, one for each of the SQL's
 */
public record Trail(List<Lookup> lookups, String sql, List<String> columns) {
    /**
     * A table that later SQL reads: the distinct rows of {@code candidates} whose first columns agree with a row of
     * {@code keys}.
     */
    public record Lookup(String table, String keys, String candidates) {}
}
