package dev.assay.lakehouse.duckdb;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Works on cells in Java, each distinct one once and a chunk at a time, into a table that SQL can join. */
final class DistinctCells {
    private static final int CHUNK_ROWS = 50_000;

    /** Gives a text, or null, for each row. */
    interface Work {
        List<@Nullable String> on(List<List<@Nullable String>> rows);
    }

    private DistinctCells() {}

    /** Defines {@code table}: each distinct row of the query's {@code width} texts, with its {@code result}. */
    static void define(Session session, String table, String query, int width, Work work) {
        session.run("CREATE TABLE assay_distinct AS SELECT DISTINCT * FROM (" + query + ")");
        session.run("CREATE TABLE assay_results (id BIGINT, result VARCHAR)");
        long count = session.count("SELECT count(*) FROM assay_distinct");
        for (long first = 0; first < count; first += CHUNK_ROWS) {
            List<List<@Nullable String>> rows = session.list(
                    "FROM assay_distinct WHERE rowid >= %s AND rowid < %s ORDER BY rowid"
                            .formatted(first, first + CHUNK_ROWS),
                    row -> {
                        List<@Nullable String> cells = new ArrayList<>(width);
                        for (int i = 1; i <= width; i++) {
                            cells.add(row.getString(i));
                        }
                        return cells;
                    });
            try (DuckDBAppender appender = session.appender("assay_results")) {
                long id = first;
                for (String result : work.on(rows)) {
                    if (result != null) {
                        appender.beginRow().append(id).append(result).endRow();
                    }
                    id++;
                }
            } catch (SQLException e) {
                throw new Session.Failure(e);
            }
        }
        session.run("CREATE TABLE " + table
                + " AS SELECT d.*, result FROM assay_distinct d LEFT JOIN assay_results r ON d.rowid = r.id");
        session.run("DROP TABLE assay_distinct; DROP TABLE assay_results");
    }
}
