package dev.assay.silver;

import dev.assay.api.batches.Verdict;
import dev.assay.engine.Arrival;
import dev.assay.engine.Profile;
import java.util.List;
import java.util.Optional;

/** The verdicts, which must outlive Iceberg's snapshots and Temporal's history. */
public interface VerdictLedger {
    Optional<Verdict> find(String dataset, int major, long batchId);

    /** @param change the number of the commit to silver that gave them; a verdict from a later one stays */
    void record(long change, List<Verdict> verdicts);

    /** For the verdicts that silver's last change names, which a crash may have kept from the ledger. */
    default void catchUp(long change, List<Verdict> verdicts) {
        record(change, verdicts);
    }

    /** Those that are recorded only in memory, so that silver's next change must name them again. */
    default List<Verdict> unwritten(String dataset, int major) {
        return List.of();
    }

    /** The batches that this major's table is made of, from the first after {@code afterBatchId}, in order. */
    List<Arrival> accepted(String dataset, int major, long afterBatchId);

    List<Long> blocked(String dataset, int major);

    void saveProfile(String dataset, int major, long batchId, Profile profile);

    /**
     * Of the major's accepted batches, newest first. For one that it has inherited, another major's will do.
     *
     * @param withColumns whether batches that were too small to measure are left out
     */
    List<Profile> profiles(String dataset, int major, boolean withColumns, int limit);

    /** The greatest major below this one that has given a verdict. */
    Optional<Integer> majorBefore(String dataset, int major);
}
