package dev.assay.dbt.warehouse;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.manifest.DbtProject;
import dev.assay.engine.duckdb.ForeignTables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

final class DuckDbWarehouse implements Warehouse {
    private final ForeignTables duckDb;
    private final String database;

    DuckDbWarehouse(Path file, DbtProject project, ForeignTables duckDb) {
        this.duckDb = duckDb;
        // dbt's views name their database, whatever the file is called by now.
        this.database = project.manifest().all("model", "snapshot", "seed").stream()
                .map(DbtNode::database)
                .filter(name -> name.matches("(?i)(?!(memory|main|system|temp)$).+"))
                .findFirst()
                .orElse("dbt");
        if (!Files.isRegularFile(file)) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    file + " does not exist. Name the file that dbt's profile has as its path.");
        }
        try {
            duckDb.attach(file, database);
        } catch (AssayException e) {
            throw new AssayException(
                    e.code(),
                    file + " cannot be opened as a DuckDB database. Close any program that has it open. "
                            + e.getMessage(),
                    e);
        }
    }

    @Override
    public Optional<String> rowsOf(DbtNode node) {
        return node.readsFiles()
                ? Optional.of(node.relationName())
                : duckDb.table(database, node.schema(), node.tableName());
    }
}
