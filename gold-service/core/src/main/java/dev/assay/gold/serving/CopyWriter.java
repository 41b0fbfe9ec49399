package dev.assay.gold.serving;

import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.CopyFile;
import dev.assay.tables.Descriptions;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Gives one copy a version of its table: the difference from the version that it holds, or else all the rows. */
record CopyWriter(Jdbi jdbi, Handle handle, TableName name, EngineSettings settings, Cancellation cancellation) {
    /** So few rows take less time to replace than to compare. */
    private static final long FEW_ROWS = 1_000;

    /** To find and change a row under an index costs about as much as copying this many. */
    private static final int COST_OF_A_ROW = 3;

    private static final System.Logger LOG = System.getLogger(CopyWriter.class.getName());

    /** For a copy that has the table's columns. */
    void update(TableVersion table, Optional<TableVersion> held) throws SQLException, IOException {
        PostgresTable target = new PostgresTable(handle, name, cancellation);
        List<PostgresColumn> columns = PostgresColumn.of(table.schema());
        Optional<CopyFile.Difference> found = held.flatMap(earlier -> difference(earlier, table));
        if (found.isPresent()) {
            try (CopyFile.Difference difference = found.get()) {
                if (target.change(difference, columns)) {
                    return;
                }
                LOG.log(
                        System.Logger.Level.WARNING,
                        "The copy {0} lacked rows that it should have had, and is copied whole",
                        name);
            }
        } else if (table.rows() > FEW_ROWS) {
            dropIndex();
        }
        try (CopyFile rows = CopyFile.of(table.files(), settings, cancellation)) {
            target.replaceRows(columns, rows);
        }
    }

    /** For a copy that is new, or whose readers have been shut out. */
    void create(TableVersion table, CopyFile rows) throws SQLException, IOException {
        PostgresTable target = new PostgresTable(handle, name, cancellation);
        List<PostgresColumn> columns = PostgresColumn.of(table.schema());
        target.reshape(columns, rows);
        if (table.rows() > FEW_ROWS) {
            target.index();
        }
    }

    /** A rebuild is what mends a copy that someone has changed, so it is never taken as a difference. */
    private Optional<CopyFile.Difference> difference(TableVersion held, TableVersion table) {
        TableHistory history = new TableHistory(table);
        if (table.rows() <= FEW_ROWS
                || !Descriptions.sameColumns(held.schema(), table.schema())
                || history.anySince(held, Stamp.BUILD, Stamp.REBUILT)) {
            return Optional.empty();
        }
        try {
            return CopyFile.of(history.changesSince(held), table.rows() / COST_OF_A_ROW, settings, cancellation);
        } catch (AssayException | NotFoundException e) {
            // The earlier version's files may be damaged or gone. A fault of the new rows will show again.
            cancellation.throwIfCancelled();
            return Optional.empty();
        }
    }

    /**
     * With the index, each row would take several times as long. It goes in a transaction of its own, so that readers
     * wait for a moment and not for the copying. If they are in the way, it stays.
     */
    private void dropIndex() {
        try (Handle own = jdbi.open()) {
            own.useTransaction(any -> {
                PostgresTable.run(own, "SET LOCAL lock_timeout = '100ms'");
                new RowIndex(own, name).drop();
            });
        } catch (SQLException held) {
            LOG.log(System.Logger.Level.DEBUG, "The index of " + name + " stays", held);
        }
    }
}
