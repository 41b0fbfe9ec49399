package dev.assay.silver;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Places;
import dev.assay.maintenance.FileCheck;
import dev.assay.tables.Lake;
import java.util.ArrayList;
import java.util.List;

/** Looks into the quarantines of all a dataset's majors at once. */
public final class Quarantines {
    private Quarantines() {}

    public static QuarantinedRows held(Lake lake, Engine engine, List<LiveMajor> majors, long batchId) {
        List<QuarantinedRows.Range> ranges = new ArrayList<>();
        for (LiveMajor major : majors) {
            List<Long> batches = Places.of(
                            lake.find(TableName.bronze(major.dataset().name())))
                    .withAmendments(batchId);
            lake.find(major.quarantine())
                    .ifPresent(any -> ranges.addAll(new FileCheck(lake, engine, new Cancellation())
                            .reading(
                                    () -> List.of(major.quarantine()),
                                    () -> engine.rejects(new Cancellation())
                                            .held(lake.get(major.quarantine()).files(), batches))));
        }
        return new QuarantinedRows(ranges.stream().distinct().toList());
    }
}
