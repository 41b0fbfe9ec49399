package dev.assay.silver;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine;
import dev.assay.tables.TableTransaction;

/** Holds the files that an engine staged against what it said it did. A failure here is Assay's, never the data's. */
record Audit(Engine engine, Dataset dataset, Cancellation cancellation) {

    void merge(TableTransaction silver, CheckedRows.Merged merged) {
        silver(
                silver,
                merged.rewritten() + merged.inserted() - merged.deleted() - merged.removed(),
                merged.rewritten());
    }

    void silver(TableTransaction silver, long rows, long deletes) {
        require(silver, "staged rows", silver.stagedRows(), rows);
        require(silver, "staged deletes", silver.stagedDeletes(), deletes);
        for (Column column : dataset.columns()) {
            // An erasure may have emptied a personal one.
            if (column.required() && !column.isPersonal()) {
                require(silver, "NULLs in " + column.name(), silver.stagedNulls(column.name()), 0);
            }
        }
        if (dataset.load().mode() != LoadSettings.Mode.APPEND && rows > 1) {
            long repeated = engine.countRepeatedKeys(silver.stagedFiles(), dataset.key(), cancellation);
            require(silver, "repeated keys", repeated, 0);
        }
    }

    static void require(TableTransaction transaction, String what, long found, long expected) {
        if (found != expected) {
            throw new AssayException(
                    ErrorCode.AUDIT_FAILED,
                    "The audit of %s found %s %s where there should be %s, so nothing was published. Bronze keeps the batch; please report this."
                            .formatted(transaction.name(), found, what, expected));
        }
    }
}
