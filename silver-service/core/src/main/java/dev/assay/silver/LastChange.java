package dev.assay.silver;

import dev.assay.core.TableName;
import dev.assay.stored.VerdictFormats;
import dev.assay.tables.JointCommit;
import dev.assay.tables.Lake;
import dev.assay.tables.TableTransaction;
import java.util.List;

/** Silver's last change names its followers and its dataset, so it cannot outlive a rename. */
public final class LastChange {
    private LastChange() {}

    /** Finishes what a crash may have left of it, and replaces it with one that names nothing. */
    public static void settle(Lake lake, VerdictLedger ledger, TableName table) {
        try (TableTransaction silver = lake.begin(table)) {
            JointCommit joint = Attempt.finishLastChange(lake, ledger, silver);
            if (joint.last().number() > 0) {
                joint.commit(List.of(), VerdictFormats.VERDICTS.write(List.of()));
            }
        }
    }
}
