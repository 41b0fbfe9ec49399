package dev.assay.ingest.sources.postgres;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/**
 * The transactions that were open in the source's database at one moment. Any role may see these.
 *
 * @param ids the virtual id of each, which it has even before it writes, and the real one, which outlasts a PREPARE
 * @param xmin with {@code xmax}, the range of those on the primary, which is all that a standby knows of them; else 0
 */
public record OpenTransactions(List<String> ids, long xmin, long xmax) {

    static OpenTransactions now(PostgresSession session) throws SQLException {
        // Autovacuum has no user.
        List<String> ids = session.texts("""
                SELECT unnest(ARRAY[virtualxid, backend_xid::text]) FROM pg_locks JOIN pg_stat_activity USING (pid)
                WHERE locktype = 'virtualxid' AND granted AND datname = current_database()
                  AND usesysid IS NOT NULL AND pid <> pg_backend_pid()
                UNION SELECT transaction::text FROM pg_prepared_xacts WHERE database = current_database()
                ORDER BY 1
                """);
        try (ResultSet range = session.select("""
                SELECT txid_snapshot_xmin(s), txid_snapshot_xmax(s) FROM txid_current_snapshot() s
                WHERE pg_is_in_recovery() AND txid_snapshot_xmin(s) < txid_snapshot_xmax(s)
                """)) {
            return range.next()
                    ? new OpenTransactions(ids, range.getLong(1), range.getLong(2))
                    : new OpenTransactions(ids, 0, 0);
        }
    }

    boolean any() {
        return !ids.isEmpty() || xmin < xmax;
    }

    boolean includeAnyOf(OpenTransactions earlier) {
        return !Collections.disjoint(ids, earlier.ids) || (xmin < xmax && xmin < earlier.xmax);
    }
}
