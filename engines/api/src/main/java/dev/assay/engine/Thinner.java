package dev.assay.engine;

import dev.assay.contracts.model.Dataset;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Finds the rows of bronze that have outlived a retention by column, and keeps them in mind until it is closed. */
public interface Thinner extends AutoCloseable {

    /**
     * One major's retention.
     *
     * @param accepted what its silver is made of
     * @param landedThrough the last batch that landed before the limit
     */
    record Limit(Dataset dataset, String column, Instant before, Engine.BronzeRows accepted, long landedThrough) {}

    /** @param keys how many current keys each major would lose, in the order of the limits */
    record Outlived(Map<Long, Long> rowsByBatch, List<Long> keys) {}

    /** The rows that have outlived every one of the limits. */
    Outlived find(PlannedFiles bronze, List<Limit> limits);

    /** Stages the other rows of these files. */
    void stageRest(PlannedFiles rows, TableTransaction bronze);

    @Override
    void close();
}
