package dev.assay.gold.serving;

import dev.assay.api.query.PublishedVersion;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** Which version each copy holds, and why one is not current. */
record CopyLedger(Handle handle) {
    /** Waits for whoever else is at these copies, in this order, and keeps them out until the transaction ends. */
    void lock(Collection<TableName> names) {
        handle.execute("""
                INSERT INTO served_copies (name)
                SELECT name FROM unnest(?) WITH ORDINALITY AS asked (name, place) ORDER BY place
                ON CONFLICT (name) DO UPDATE SET name = excluded.name
                """, (Object) texts(names, TableName::toString));
    }

    /** The ids, of those copies that are current and have not been dropped. */
    Map<TableName, String> snapshotsHeld(Collection<TableName> names) {
        return handle.select("""
                        SELECT name, snapshot_id::text FROM served_copies JOIN unnest(?, ?) AS asked (name, quoted) USING (name)
                        WHERE snapshot_id IS NOT NULL AND state = 'CURRENT' AND to_regclass(quoted) IS NOT NULL
                        """, texts(names, TableName::toString), texts(names, PostgresTable::quoted))
                .map((row, context) -> Map.entry(TableName.parse(row.getString(1)), row.getString(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The id of the snapshot whose rows it has, also if it is behind. */
    Optional<Long> snapshotIn(TableName name) {
        return handle.select("SELECT snapshot_id FROM served_copies WHERE name = ?", name.toString())
                .mapTo(Long.class)
                .findOne();
    }

    void copied(TableName name, TableName source, PublishedVersion version) {
        handle.execute("""
                UPDATE served_copies
                SET state = 'CURRENT', source = ?, snapshot_id = ?::bigint, version = ?, copied_at = clock_timestamp(),
                    problem = NULL, failures = 0, retry_at = NULL
                WHERE name = ?
                """, source.toString(), version.snapshotId(), version.version(), name.toString());
    }

    /** The pause before the next try doubles, from two seconds to some four minutes. */
    void failed(TableName name, ServedCopy.State state, String problem) {
        handle.execute("""
                UPDATE served_copies
                SET state = ?, problem = ?, failures = failures + 1,
                    retry_at = clock_timestamp() + make_interval(secs => 2 << least(failures, 7))
                WHERE name = ?
                """, state.name(), problem, name.toString());
    }

    /** Both names keep a row, since either may be the lock that is held. */
    void rename(TableName from, TableName to) {
        lock(List.of(to));
        handle.execute("""
                UPDATE served_copies SET (source, snapshot_id, version, copied_at) =
                    (SELECT source, snapshot_id, version, copied_at FROM served_copies WHERE name = ?)
                WHERE name = ?
                """, from.toString(), to.toString());
        handle.execute(
                "UPDATE served_copies SET source = NULL, snapshot_id = NULL, version = NULL, copied_at = NULL WHERE name = ?",
                from.toString());
    }

    void forget(TableName name) {
        handle.execute("DELETE FROM served_copies WHERE name = ?", name.toString());
    }

    ServedCopy get(TableName name) {
        return where("name = ?", name.toString()).get(0);
    }

    List<ServedCopy> all() {
        return where("true");
    }

    List<ServedCopy> due() {
        return where("retry_at <= now()");
    }

    private List<ServedCopy> where(String condition, Object... values) {
        return handle.select("SELECT * FROM served_copies WHERE " + condition + " ORDER BY name", values)
                .map((row, context) -> copy(row))
                .list();
    }

    private static ServedCopy copy(ResultSet row) throws SQLException {
        String source = row.getString("source");
        Timestamp copiedAt = row.getTimestamp("copied_at");
        return new ServedCopy(
                TableName.parse(row.getString("name")),
                ServedCopy.State.valueOf(row.getString("state")),
                source == null ? null : TableName.parse(source),
                row.getObject("version", Long.class),
                copiedAt == null ? null : copiedAt.toInstant(),
                row.getString("problem"));
    }

    List<ServedCopy> among(List<TableName> names) {
        return where("name = ANY (?)", (Object) texts(names, TableName::toString));
    }

    private static String[] texts(Collection<TableName> names, Function<TableName, String> text) {
        return names.stream().map(text).toArray(String[]::new);
    }
}
