package dev.assay.api.query;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * @param sql one SELECT, in DuckDB's dialect
 * @param asOf reads each table as it was published then; null for now
 * @param env the environment to read; null for production
 */
public record QueryRequest(
        String sql, @Nullable Instant asOf, @Nullable String env) {
    public static final String PARQUET = "application/vnd.apache.parquet";

    public QueryRequest(String sql, @Nullable Instant asOf) {
        this(sql, asOf, null);
    }
}
