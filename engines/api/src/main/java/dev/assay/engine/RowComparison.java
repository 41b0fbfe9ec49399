package dev.assay.engine;

import dev.assay.contracts.model.Dataset;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Optional;

/**
 * A silver table as readers have it, beside what other rules make of the same batches.
 *
 * @param dataset the other rules
 * @param bronze what the candidate is made of
 * @param afterBatch only the published rows of later batches are looked for
 */
public record RowComparison(
        Dataset dataset,
        Side published,
        Optional<PlannedFiles> history,
        Side candidate,
        Engine.BronzeRows bronze,
        long afterBatch) {

    public record Side(PlannedFiles rows, PlannedFiles quarantine) {}

    /**
     * The first three count published rows, each once. A row that gives way to one from the quarantine is in none.
     *
     * @param rejected they break a rule now, so their key is gone or has older values
     * @param dropped they break none, and are gone all the same: deleted, or merged under another key
     * @param blanked they have NULL or the default where they had a value
     * @param versions rows that only the history has, and that break a rule now
     * @param admitted rows that leave the quarantine
     * @param quarantined rows that enter it, published or not
     */
    public record Result(
            long rejected,
            long dropped,
            long blanked,
            List<String> blankedColumns,
            long versions,
            long admitted,
            long quarantined) {}
}
