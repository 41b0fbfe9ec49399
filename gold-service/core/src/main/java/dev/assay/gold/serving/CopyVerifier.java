package dev.assay.gold.serving;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.maintenance.Verification.Subject;
import dev.assay.api.query.PublishedVersion;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.CopyFile;
import dev.assay.tables.Lake;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Holds one copy against its table, under the copy's lock and in a transaction that is rolled back. */
record CopyVerifier(Handle handle, Lake lake, EngineSettings settings, Cancellation cancellation) {

    /** Empty if the table has no version to serve. */
    Optional<Verification> verify(TableName name, TableName source) throws SQLException, IOException {
        handle.begin();
        try {
            CopyLedger ledger = new CopyLedger(handle);
            ledger.lock(List.of(name));
            Optional<TableVersion> table =
                    lake.find(source).filter(found -> found.snapshotId().isPresent());
            if (table.isEmpty()) {
                return Optional.empty();
            }
            Verification found = compare(name, table.get(), ledger);
            return Optional.of(found.failed() ? found.mendedBy(Verification.rebuild(source)) : found);
        } finally {
            handle.rollback();
        }
    }

    private Verification compare(TableName name, TableVersion table, CopyLedger ledger)
            throws SQLException, IOException {
        PublishedVersion version = new TableHistory(table).newest().orElseThrow();
        if (!version.snapshotId().equals(ledger.snapshotsHeld(List.of(name)).get(name))) {
            ServedCopy copy = ledger.get(name);
            return Verification.behind(
                    name,
                    Subject.COPY,
                    copy.version(),
                    "PostgreSQL does not have version " + version.version()
                            + (copy.problem() == null ? "" : "; `assay describe " + name + "` says why"));
        }
        return new PostgresTable(handle, name, cancellation)
                .differenceFrom(
                        PostgresColumn.of(table.schema()), () -> CopyFile.of(table.files(), settings, cancellation))
                .map(difference -> Verification.differs(name, Subject.COPY, difference))
                .orElseGet(() -> Verification.ok(name, Subject.COPY));
    }
}
