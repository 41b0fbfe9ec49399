package dev.assay.gold.serving;

import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.tables.RenameLog;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Renames the copy of a renamed table, within the handle's transaction, so that it keeps its grants and views. */
record CopyRenames(Handle handle, RenameLog renames, Cancellation cancellation) {
    /** Follows the renames from or to this name that the copies have yet to follow. */
    void follow(TableName name) throws SQLException {
        for (RenameLog.Entry entry : due(name)) {
            follow(entry);
        }
    }

    boolean awaits(TableName name) {
        return !due(name).isEmpty();
    }

    private List<RenameLog.Entry> due(TableName name) {
        List<RenameLog.Entry> all = renames.entries();
        Set<TableName> stems = new HashSet<>(Set.of(name.unversioned()));
        List<RenameLog.Entry> due = new ArrayList<>();
        // Backwards, since a rename needs those that led up to it.
        for (int i = all.size() - 1; i >= 0; i--) {
            RenameLog.Entry entry = all.get(i);
            if ((stems.contains(entry.from().unversioned())
                            || stems.contains(entry.to().unversioned()))
                    && !isFollowed(entry)) {
                stems.addAll(List.of(entry.from().unversioned(), entry.to().unversioned()));
                due.add(0, entry);
            }
        }
        return due;
    }

    private void follow(RenameLog.Entry entry) throws SQLException {
        TableName from = entry.from();
        if (handle.execute(
                        "INSERT INTO followed_renames VALUES (?, ?) ON CONFLICT DO NOTHING",
                        entry.revision(),
                        from.toString())
                == 0) {
            return;
        }
        // From x to x_v1, x is still the table's alias.
        if (!from.equals(entry.to().unversioned())) {
            move(from, entry.to(), from);
        }
        if (!from.unversioned().equals(from)
                && !from.unversioned().equals(entry.to().unversioned())) {
            move(from.unversioned(), entry.to().unversioned(), from);
        }
        handle.execute(
                "UPDATE served_copies SET source = ? WHERE source = ?",
                entry.to().toString(),
                from.toString());
    }

    /** Only a copy of this source, and only to a free name. Otherwise the copy is made anew, as for any new name. */
    private void move(TableName from, TableName to, TableName source) throws SQLException {
        CopyLedger ledger = new CopyLedger(handle);
        if (ledger.all().stream().noneMatch(copy -> copy.name().equals(from) && source.equals(copy.source()))) {
            return;
        }
        ledger.lock(List.of(from));
        if (new PostgresTable(handle, from, cancellation).renameTo(to)) {
            ledger.rename(from, to);
        }
    }

    private boolean isFollowed(RenameLog.Entry entry) {
        return handle.select(
                        "SELECT EXISTS (SELECT FROM followed_renames WHERE revision = ? AND old_name = ?)",
                        entry.revision(),
                        entry.from().toString())
                .mapTo(Boolean.class)
                .one();
    }
}
