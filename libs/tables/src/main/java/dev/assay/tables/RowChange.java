package dev.assay.tables;

import java.util.List;
import java.util.Optional;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/** What a transaction does to a table's rows, as the simplest of Iceberg's operations that does it. */
record RowChange(StagedFiles staged, boolean replacesAllRows, List<DataFile> replaced) {
    /** @param from the snapshot that the transaction began with */
    SnapshotUpdate<?> on(Table table, Optional<Long> from) {
        if (replacesAllRows) {
            OverwriteFiles overwrite = table.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
            staged.data().forEach(overwrite::addFile);
            return overwrite;
        }
        if (!replaced.isEmpty()) {
            OverwriteFiles overwrite = table.newOverwrite();
            replaced.forEach(overwrite::deleteFile);
            staged.data().forEach(overwrite::addFile);
            return overwrite;
        }
        if (staged.deletes().isEmpty()) {
            AppendFiles append = table.newAppend();
            staged.data().forEach(append::appendFile);
            return append;
        }
        RowDelta delta = table.newRowDelta();
        staged.data().forEach(delta::addRows);
        staged.deletes().forEach(delta::addDeletes);
        // The commit itself proves that nothing came between; this spares a walk over the table's whole history.
        from.ifPresent(delta::validateFromSnapshot);
        return delta;
    }
}
