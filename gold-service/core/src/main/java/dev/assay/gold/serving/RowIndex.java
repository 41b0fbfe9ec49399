package dev.assay.gold.serving;

import dev.assay.core.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** An index on a hash of each row of a copy, by which the rows that are to go are found without a scan. */
record RowIndex(Handle handle, TableName table) {
    /** An index's expression must fit a page of the catalog. */
    private static final int MOST_COLUMNS = 24;

    /** It waits for no reader. */
    void ensure(List<PostgresColumn> columns) throws SQLException {
        if (names().isEmpty()) {
            PostgresTable.run(
                    handle,
                    "CREATE INDEX assay_rows_%s ON %s (%s)"
                            .formatted(
                                    UUID.randomUUID().toString().replace("-", ""),
                                    PostgresTable.quoted(table),
                                    hash(columns.stream().map(PostgresColumn::quotedName))));
        }
    }

    /** It shuts readers out until the transaction ends. */
    void drop() throws SQLException {
        for (String name : names()) {
            PostgresTable.run(handle, "DROP INDEX " + name);
        }
    }

    /** Deletes one row of the copy for each row of a table with the same columns, and gives how many it found. */
    long deleteRowsOf(String other, List<PostgresColumn> columns) throws SQLException {
        List<String> own =
                columns.stream().map(column -> "own." + column.quotedName()).toList();
        List<String> gone =
                IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList();
        String names = columns.stream().map(PostgresColumn::quotedName).collect(Collectors.joining(", "));
        // A new index has no statistics yet, and the planner would hope to meet each row early in a scan.
        PostgresTable.run(
                handle, "SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL jit = off");
        return PostgresTable.run(handle, """
                DELETE FROM %1$s WHERE ctid = ANY (ARRAY(
                    SELECT found.ctid FROM (SELECT %3$s, count(*) FROM %2$s GROUP BY %3$s) gone(%4$s, times),
                    LATERAL (SELECT own.ctid FROM %1$s own
                             WHERE %5$s = %6$s AND ROW(%7$s) IS NOT DISTINCT FROM ROW(%8$s) LIMIT gone.times) found))
                """.formatted(
                        PostgresTable.quoted(table),
                        other,
                        names,
                        String.join(", ", gone),
                        hash(own.stream()),
                        hash(gone.stream().map(name -> "gone." + name)),
                        String.join(", ", own),
                        gone.stream().map(name -> "gone." + name).collect(Collectors.joining(", "))));
    }

    /** Not by the table's name, which an index does not follow through a rename. */
    private List<String> names() {
        return handle.select("""
                        SELECT indexrelid::regclass::text FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
                        WHERE indrelid = to_regclass(?) AND starts_with(relname, 'assay_rows_')
                        """, PostgresTable.quoted(table))
                .mapTo(String.class)
                .list();
    }

    private static String hash(Stream<String> values) {
        return values.limit(MOST_COLUMNS).collect(Collectors.joining(", ", "hash_record(ROW(", "))"));
    }
}
