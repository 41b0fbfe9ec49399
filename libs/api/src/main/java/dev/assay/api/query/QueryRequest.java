package dev.assay.api.query;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * @param sql one SELECT, in DuckDB's dialect
 * @param asOf reads each table as it was published then; null for now
 */
public record QueryRequest(String sql, @Nullable Instant asOf) {}
