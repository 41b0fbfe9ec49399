package dev.assay.api.registry;

import dev.assay.core.TableName;
import java.util.List;

/**
 * A SELECT whose result is a table.
 *
 * @param file where the project that applied it keeps it
 */
public record Model(TableName table, String file, String sql, List<Input> inputs) {
    /** A name in the SQL, and the table that it stands for now: {@code silver.orders}, {@code silver.orders_v1}. */
    public record Input(TableName name, TableName table) {}
}
