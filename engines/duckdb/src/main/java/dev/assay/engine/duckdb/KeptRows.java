package dev.assay.engine.duckdb;

import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import org.apache.iceberg.Schema;

/** Keeps a result that is read several times, as a view that gives each row an {@code id} before its own columns. */
final class KeptRows {
    /** What DuckDB takes for a text or a list, before its content. */
    private static final int CELL_BYTES = 16;

    private KeptRows() {}

    private static void inMemory(Session session, String name, String select) {
        // In order, so that keys that came sorted give silver's row groups narrow bounds.
        session.runInOrder("CREATE TABLE %s_rows AS %s".formatted(name, select));
        session.run("CREATE VIEW %1$s AS SELECT rowid AS id, * FROM %1$s_rows".formatted(name));
    }

    /**
     * A large result goes to a file: a table that spills is written out again each time that it is read.
     *
     * @param source has at least as many rows as the result
     * @param shape has about the result's columns
     */
    static void whereTheyFit(Session session, String name, String select, PlannedFiles source, Schema shape) {
        long bytes = ParquetSql.storedRows(session, source) * shape.idToName().size() * CELL_BYTES;
        if (bytes <= session.memoryBytes()) {
            inMemory(session, name, select);
            return;
        }
        Path file = session.newFolder().resolve("rows.parquet");
        session.run(ParquetSql.writeScratch(select, shape, file));
        session.run("CREATE VIEW %s AS SELECT file_row_number AS id, * FROM %s".formatted(name, ParquetSql.read(file)));
    }
}
