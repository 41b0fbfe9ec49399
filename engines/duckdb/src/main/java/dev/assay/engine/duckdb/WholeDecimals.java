package dev.assay.engine.duckdb;

import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * Gives users' SQL a decimal(38,0), which is how a sum of integers is stored, as the HUGEINT that the sum was. Beside a
 * decimal(38,0), as in CASE or UNION, DuckDB would round every other decimal to a whole number.
 */
final class WholeDecimals {
    private WholeDecimals() {}

    static String asIntegers(String relation, Schema schema) {
        List<String> whole = schema.columns().stream()
                .filter(column -> column.type().equals(Types.DecimalType.of(38, 0)))
                .map(column -> Sql.name(column.name()))
                .toList();
        return whole.isEmpty()
                ? relation
                : "(SELECT * REPLACE (%s) FROM %s)"
                        .formatted(Sql.join(whole, name -> "CAST(" + name + " AS HUGEINT) AS " + name), relation);
    }
}
