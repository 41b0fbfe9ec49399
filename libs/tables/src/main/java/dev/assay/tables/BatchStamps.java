package dev.assay.tables;

import dev.assay.api.batches.Verdict;
import dev.assay.api.lineage.BatchSet;
import dev.assay.core.Json;
import java.util.List;

/** Gives {@link Stamp#BATCHES} for a transaction. Each version holds the whole set, which outlives older snapshots. */
public final class BatchStamps {
    private BatchStamps() {}

    public static String afterAppend(TableTransaction bronze, long batchId) {
        return Json.write(before(bronze).with(batchId));
    }

    public static String afterExpiry(TableTransaction bronze, long through) {
        BatchSet batches = before(bronze);
        for (long id = 1; id <= through; id++) {
            batches = batches.without(id);
        }
        return Json.write(batches);
    }

    public static String afterVerdicts(TableTransaction silver, List<Verdict> verdicts) {
        BatchSet batches = before(silver);
        for (Verdict verdict : verdicts) {
            batches = verdict.accepted() ? batches.with(verdict.batchId()) : batches.without(verdict.batchId());
        }
        return Json.write(batches);
    }

    private static BatchSet before(TableTransaction transaction) {
        return transaction
                .base()
                .flatMap(table -> table.latest(Stamp.BATCHES))
                .map(json -> Json.read(json, BatchSet.class))
                .orElse(BatchSet.EMPTY);
    }
}
