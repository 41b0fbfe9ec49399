package dev.assay.lakehouse.engine;

import dev.assay.api.batches.Rejection;
import dev.assay.lakehouse.tables.TableDraft;
import java.util.List;
import java.util.Optional;

/** Bronze rows that have been typed and checked, kept by the engine until they are closed. */
public interface CheckedRows extends AutoCloseable {
    long rows();

    long rejectedRows();

    /** Most rows first. */
    List<BrokenRule> brokenRules();

    /** Stages the rejected rows, as text and with every reason. */
    void stageRejected(TableDraft quarantine);

    /** Stages the rows that the quarantine has from batches other than these. */
    void stageRejectedOfOtherBatches(TableDraft quarantine);

    /**
     * Stages what one batch's good rows change in silver.
     *
     * @param later batches with greater ids that silver has already taken, if this one comes out of turn
     */
    Merged stageMerge(TableDraft silver, Optional<Engine.BronzeRows> later);

    /** Stages the silver table that these batches alone give, and returns how many rows it has. */
    long stageWhole(TableDraft silver);

    @Override
    void close();

    static List<Rejection> rejections(List<BrokenRule> broken) {
        return broken.stream().map(BrokenRule::rejection).toList();
    }

    record BrokenRule(Rejection rejection, boolean blocksBatch) {}

    /** @param rewritten stored rows that gave way: those updated, and those whose values now have another origin */
    record Merged(long inserted, long updated, long unchanged, long superseded, long rewritten) {}
}
