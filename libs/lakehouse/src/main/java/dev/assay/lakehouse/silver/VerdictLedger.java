package dev.assay.lakehouse.silver;

import dev.assay.api.batches.Verdict;
import java.util.List;
import java.util.Optional;

/** The verdicts, which must outlive Iceberg's snapshots and Temporal's history. */
public interface VerdictLedger {
    Optional<Verdict> find(String dataset, int major, long batchId);

    /** Keeps the first verdict on a batch, unless that blocked it and this one published it. */
    void record(List<Verdict> verdicts);

    /** The batches that this major's table is made of, from the first after {@code afterBatchId}, in order. */
    List<Long> accepted(String dataset, int major, long afterBatchId);

    /** The greatest major below this one that has given a verdict. */
    Optional<Integer> majorBefore(String dataset, int major);
}
