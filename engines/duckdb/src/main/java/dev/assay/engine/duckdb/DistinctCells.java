package dev.assay.engine.duckdb;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Works on cells in Java, each distinct one once and a chunk at a time, into a table that SQL can join. */
final class DistinctCells {
    /** Few enough to be garbage by the next collection, which would otherwise stop all threads to copy them. */
    private static final int CHUNK_ROWS = 4_096;
    /** Each spends part of its time waiting for keys. */
    private static final int CHUNKS_AT_ONCE = 4;

    private record Chunk(long first, CompletableFuture<List<@Nullable String>> results) {
        void appendTo(Session session) {
            try (DuckDBAppender appender = session.appender("assay_results")) {
                long id = first;
                for (String result : results.join()) {
                    if (result != null) {
                        appender.beginRow().append(id).append(result).endRow();
                    }
                    id++;
                }
            } catch (SQLException e) {
                throw new Session.Failure(e);
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : e;
            }
        }
    }

    /** Gives a text, or null, for each row. It runs on several chunks at once. */
    interface Work {
        List<@Nullable String> on(List<List<@Nullable String>> rows);
    }

    private DistinctCells() {}

    /** Defines {@code table}: each of the query's rows of {@code width} texts, which must be distinct, with its {@code result}. */
    static void define(Session session, String table, String query, int width, Work work) {
        session.run("CREATE TABLE assay_distinct AS " + query);
        session.run("CREATE TABLE assay_results (id BIGINT, result VARCHAR)");
        long count = session.count("SELECT count(*) FROM assay_distinct");
        Deque<Chunk> working = new ArrayDeque<>();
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
            working.add(new Chunk(
                    first,
                    CompletableFuture.supplyAsync(() -> work.on(rows), task -> new Thread(task, "cells").start())));
            if (working.size() == CHUNKS_AT_ONCE) {
                working.remove().appendTo(session);
            }
        }
        working.forEach(chunk -> chunk.appendTo(session));
        session.run("CREATE TABLE " + table
                + " AS SELECT d.*, result FROM assay_distinct d LEFT JOIN assay_results r ON d.rowid = r.id");
        session.run("DROP TABLE assay_distinct; DROP TABLE assay_results");
    }
}
