package dev.assay.tables;

import dev.assay.api.batches.Verdict;
import dev.assay.api.lineage.BatchSet;
import dev.assay.stored.BatchFormats;
import java.util.List;

/** Gives {@link Stamp#BATCHES} for a transaction. Each version holds the whole set, which outlives older snapshots. */
public final class BatchStamps {
    private BatchStamps() {}

    public static String afterAppend(TableTransaction bronze, long batchId) {
        return BatchFormats.BATCH_SET.write(before(bronze).with(batchId));
    }

    public static String afterExpiry(TableTransaction bronze, long through) {
        BatchSet batches = before(bronze);
        for (long id = 1; id <= through; id++) {
            batches = batches.without(id);
        }
        return BatchFormats.BATCH_SET.write(batches);
    }

    public static String afterVerdicts(TableTransaction silver, List<Verdict> verdicts) {
        BatchSet batches = before(silver);
        for (Verdict verdict : verdicts) {
            batches = verdict.accepted() ? batches.with(verdict.batchId()) : batches.without(verdict.batchId());
        }
        return BatchFormats.BATCH_SET.write(batches);
    }

    private static BatchSet before(TableTransaction transaction) {
        return transaction
                .base()
                .flatMap(table -> table.latest(Stamp.BATCHES))
                .map(BatchFormats.BATCH_SET::read)
                .orElse(BatchSet.EMPTY);
    }
}
