package dev.assay.engine;

import dev.assay.core.TableName;
import dev.assay.tables.PlannedFiles;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;

/**
 * A model's SQL, with all that it can reach.
 *
 * @param personal whether an input is, so that neither the table's bounds nor an error may show a value
 * @param shape gives the table's columns for those of the result; the values are cast to them
 */
public record Select(String sql, Scope scope, boolean personal, UnaryOperator<Schema> shape) {
    /** @param tables under the names that the SQL uses for them */
    public static Select of(String sql, Map<TableName, PlannedFiles> tables) {
        return new Select(sql, Scope.of(tables), false, UnaryOperator.identity());
    }
}
