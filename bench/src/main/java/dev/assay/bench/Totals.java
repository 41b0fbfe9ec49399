package dev.assay.bench;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * What one of the star's models must hold.
 *
 * @param cents of its paid orders
 * @param movedCents those of them in the new region
 */
record Totals(long size, long cents, long movedCents) {

    /** Of the fact and the two marts, in SQL that DuckDB and PostgreSQL both take. */
    static String query(String schema) {
        String totals = """
                SELECT %1$d AS place, count(*) AS size, CAST(sum(100 * %3$s) AS BIGINT) AS cents,
                       CAST(sum(CASE WHEN region = '%4$s' THEN 100 * %3$s ELSE 0 END) AS BIGINT) AS moved_cents
                FROM %2$s
                """;
        String paid = "CASE WHEN status = 'paid' THEN amount ELSE 0 END";
        return String.join(
                        "UNION ALL ",
                        totals.formatted(1, schema + ".fact_sales", paid, Customer.NEW_REGION),
                        totals.formatted(2, schema + ".customer_value", "spent", Customer.NEW_REGION),
                        totals.formatted(3, schema + ".region_revenue", "revenue", Customer.NEW_REGION))
                + "ORDER BY place";
    }

    static Totals read(ResultSet row) throws SQLException {
        return new Totals(row.getLong("size"), row.getLong("cents"), row.getLong("moved_cents"));
    }
}
