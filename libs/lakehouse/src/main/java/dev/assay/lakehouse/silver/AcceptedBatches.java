package dev.assay.lakehouse.silver;

import dev.assay.core.TableName;
import dev.assay.lakehouse.engine.Accepted;
import dev.assay.lakehouse.engine.Arrival;
import dev.assay.lakehouse.engine.Engine.BronzeRows;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.PlannedFiles;
import java.util.List;

/** A major's accepted batches, by the ledger, which is the last to hear of a change. */
record AcceptedBatches(Lake lake, VerdictLedger ledger, LiveMajor major) implements Accepted {
    @Override
    public List<Arrival> batchesAfter(long batchId) {
        return ledger.accepted(major.dataset().name(), major.version().major(), batchId);
    }

    @Override
    public BronzeRows rowsOf(List<Arrival> batches) {
        // SQL has no empty list, and no batch has the id 0.
        return BronzeRows.of(
                lake.get(TableName.bronze(major.dataset().name())),
                batches.isEmpty() ? List.of(0L) : Arrival.ids(batches));
    }

    @Override
    public PlannedFiles rejected() {
        return lake.get(major.quarantine()).files();
    }
}
