package dev.assay.ingest.bronze;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

public final class ParquetFiles {
    private ParquetFiles() {}

    /** The result of a SELECT. */
    public static byte[] of(Path folder, String select) {
        return of(folder, select, "COMPRESSION zstd");
    }

    public static byte[] of(Path folder, String select, String options) {
        Path file = folder.resolve("made.parquet");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (" + select + ") TO '" + file + "' (" + options + ")");
            return Files.readAllBytes(file);
        } catch (SQLException | IOException e) {
            throw new AssertionError(e);
        }
    }
}
