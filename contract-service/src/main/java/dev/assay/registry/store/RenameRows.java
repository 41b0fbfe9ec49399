package dev.assay.registry.store;

import dev.assay.api.registry.Rename;
import dev.assay.core.TableName;
import dev.assay.kit.database.RenamedInJson;
import dev.assay.registry.state.Renames;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The renames as rows, and the records outside the registry's state that follow one. */
final class RenameRows {
    private RenameRows() {}

    static Renames load(Handle handle) {
        return new Renames(
                where(handle, "true"),
                where(handle, "NOT finished"),
                handle.select("SELECT name FROM kept_tables")
                        .map((row, context) -> TableName.parse(row.getString(1)))
                        .set());
    }

    static void save(Handle handle, Renames old, Renames next) {
        for (Rename rename : next.all()) {
            if (!old.all().contains(rename)) {
                handle.execute(
                        "INSERT INTO renames VALUES (?, ?, ?, ?, false)",
                        rename.revision(),
                        rename.from().toString(),
                        rename.to().toString(),
                        rename.majors().toArray(Integer[]::new));
                rename.tables().forEach((to, from) -> moveFreshness(handle, from.toString(), to.toString()));
                if (rename.ofDataset()) {
                    moveDataset(handle, rename);
                }
            } else if (old.unfinished().contains(rename) && !next.unfinished().contains(rename)) {
                handle.execute(
                        "UPDATE renames SET finished = true WHERE revision = ? AND old_name = ?",
                        rename.revision(),
                        rename.from().toString());
            }
        }
        if (!old.kept().equals(next.kept())) {
            handle.execute("DELETE FROM kept_tables");
            next.kept().forEach(table -> handle.execute("INSERT INTO kept_tables VALUES (?)", table.toString()));
        }
    }

    /** What a purged table has left under the new name is not this one's past. */
    private static void moveFreshness(Handle handle, String from, String to) {
        handle.execute("DELETE FROM sla_states WHERE name = ?", to);
        handle.execute("DELETE FROM sla_periods WHERE name = ?", to);
        handle.execute(
                "UPDATE sla_states SET name = ?, freshness = NULL, look_at = least(look_at, now()) WHERE name = ?",
                to,
                from);
        handle.execute("UPDATE sla_periods SET name = ? WHERE name = ?", to, from);
    }

    private static void moveDataset(Handle handle, Rename dataset) {
        String from = dataset.oldName();
        String to = dataset.newName();
        handle.execute(
                "UPDATE access.tokens SET datasets = array_replace(datasets, ?::text, ?::text) WHERE ?::text = ANY (datasets)",
                from,
                to,
                from);
        handle.execute("DELETE FROM told WHERE dataset = ?", to);
        handle.execute("UPDATE told SET dataset = ? WHERE dataset = ?", to, from);
        // An erasure finds the values that a notification quotes by its dataset.
        RenamedInJson.about(
                        dataset,
                        handle.createUpdate("UPDATE notification_events SET event = %s WHERE event ~ :oldInJson"
                                .formatted(RenamedInJson.text("event"))))
                .execute();
    }

    private static List<Rename> where(Handle handle, String condition) {
        return handle.select("SELECT * FROM renames WHERE " + condition + " ORDER BY revision, old_name")
                .map((row, context) -> new Rename(
                        row.getLong("revision"),
                        TableName.parse(row.getString("old_name")),
                        TableName.parse(row.getString("new_name")),
                        List.of((Integer[]) row.getArray("majors").getArray())))
                .list();
    }
}
