package dev.assay.engine;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.contracts.model.Column;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Optional;

/** Takes the measures by which a dataset's batch is judged as a whole. They read files, whichever engine wrote them. */
public interface BatchGauges {
    /** @param sample good rows of the batch, with silver's columns */
    Profile.Taken profile(BronzeBatch batch, PlannedFiles sample);

    /** For each of the columns, how many stored values the batch's staged rows would take away. */
    List<Long> blanked(long batchId, List<Column> columns, PlannedFiles stored, PlannedFiles staged);

    /**
     * The file of an appended batch that has most rows in common with what came before it.
     *
     * @param staged has the batch's good rows
     * @param table silver as it would be
     */
    Optional<Repeat> repeatedRows(BronzeBatch batch, PlannedFiles staged, PlannedFiles table);

    /** The same for a batch of one file, whose rows are mostly those of an earlier file of its name but for their amounts. */
    Optional<Repeat> rewrittenFile(
            BronzeBatch batch, Engine.BronzeRows earlier, PlannedFiles staged, PlannedFiles table);

    /**
     * A file of a merged batch that is all but an earlier one, and would undo what has changed since.
     *
     * @param staged the rows that the batch writes
     * @param deleted how many keys it deletes
     */
    Optional<Repeat> staleFile(Engine.BronzeRows batch, PlannedFiles staged, long deleted, Engine.BronzeRows earlier);

    /**
     * @param of the batch that first brought the rows; this one, if another of its own files did
     * @param rows how many are in question; for a large file an estimate
     */
    record Repeat(String file, long of, Extent extent, long rows) {}

    enum Extent {
        SOME,
        MOST,
        ALL
    }
}
