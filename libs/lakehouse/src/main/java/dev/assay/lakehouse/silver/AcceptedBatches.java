package dev.assay.lakehouse.silver;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.lakehouse.bronze.BronzeTables;
import dev.assay.lakehouse.engine.Accepted;
import dev.assay.lakehouse.engine.Arrival;
import dev.assay.lakehouse.engine.Engine.BronzeRows;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.lakehouse.tables.TableVersion;
import java.util.List;

/** A major's accepted batches, by the ledger, which is the last to hear of a change. */
record AcceptedBatches(Lake lake, VerdictLedger ledger, LiveMajor major) implements Accepted {
    @Override
    public List<Arrival> batchesAfter(long batchId) {
        return ledger.accepted(major.dataset().name(), major.version().major(), batchId);
    }

    @Override
    public BronzeRows rowsOf(List<Arrival> batches) {
        return rowsWithIds(Arrival.ids(batches));
    }

    /** Refuses what bronze no longer has, so that no table is built short. */
    BronzeRows rowsWithIds(List<Long> ids) {
        TableVersion bronze = lake.get(TableName.bronze(major.dataset().name()));
        long expired = BronzeTables.expiredThrough(bronze);
        if (ids.stream().anyMatch(id -> id <= expired)) {
            throw new AssayException(
                    ErrorCode.ROWS_EXPIRED,
                    "%s needs batches that bronze no longer has: those up to %s have outlived the contract's retention. The table is unchanged; `assay maintain` takes them out of it too."
                            .formatted(major.silver(), expired));
        }

        // SQL has no empty list, and no batch has the id 0.
        return BronzeRows.of(bronze, ids.isEmpty() ? List.of(0L) : ids);
    }

    @Override
    public PlannedFiles rejected() {
        return lake.get(major.quarantine()).files();
    }
}
