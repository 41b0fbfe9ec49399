package dev.assay.dbt.warehouse;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.DbtProject;
import dev.assay.engine.duckdb.ForeignTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The database in which dbt built its tables. It is only read. */
public sealed interface Warehouse permits DuckDbWarehouse, PostgresWarehouse {
    /** SQL for the node's rows that can stand after FROM; empty if there is no such table. */
    Optional<String> rowsOf(DbtNode node) throws IOException;

    /** @param where a DuckDB file, or the URL of a PostgreSQL database */
    static Warehouse at(
            String where, DbtProject project, ForeignTables duckDb, Path scratch, Map<String, String> environment)
            throws IOException {
        if (where.matches("(?s)(jdbc:)?postgres(ql)?://.*")) {
            return new PostgresWarehouse(where, environment, duckDb, scratch);
        }
        if (where.matches("(?s)[a-zA-Z][a-zA-Z0-9+]+:.*")) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "--compare takes a DuckDB file, or a URL like postgres://USER@HOST:5432/DATABASE. Copy another warehouse's tables into one of those.");
        }
        return new DuckDbWarehouse(Path.of(where), project, duckDb);
    }
}
