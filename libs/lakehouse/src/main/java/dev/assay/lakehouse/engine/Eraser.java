package dev.assay.lakehouse.engine;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.RowId;
import dev.assay.api.privacy.Identifiers;
import dev.assay.contracts.model.Dataset;
import dev.assay.lakehouse.sealing.Mentions;
import dev.assay.lakehouse.sealing.Sealing;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.lakehouse.tables.TableDraft;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** An engine's part in an erasure: finding a person, and writing rows without them. */
public interface Eraser {

    /** The sealed cells and the misfits of the rows that are this person's alone, each once. */
    List<Cell> cellsOf(PlannedFiles bronze, Sealing sealing, List<Long> keyIds);

    /** The rows that a correction of the person's has replaced, and that bore another id or none. */
    List<RowId> corrected(PlannedFiles bronze, Places places, List<Long> keyIds);

    /** The totals of these batches' files. */
    List<RowId> totals(Dataset dataset, Engine.BronzeRows bronze);

    /** Those of the values that another person has in a sealed cell too. */
    Set<String> sharedWithOthers(PlannedFiles bronze, Target person, Collection<String> values);

    /** For each batch, how many rows that belong to nobody hold the person's id or an identifying value. */
    Map<Long, Long> unattributed(PlannedFiles bronze, Target person);

    /**
     * Stages all the rows, with the person wiped from theirs and from those.
     *
     * @param rejected the rows that are in quarantine
     * @param keptKeys for a value of a key that stays, its new cell
     */
    void stageWiped(
            PlannedFiles rows,
            Target person,
            List<QuarantinedRows.Range> rejected,
            Map<String, String> keptKeys,
            TableDraft bronze);

    /** The columns in which anything was found, each with its number of rows. */
    Map<String, Long> search(PlannedFiles rows, Sought sought);

    /** Stages the rows in which nothing is found. */
    void stageWithout(PlannedFiles rows, Sought sought, TableDraft table);

    record Cell(String column, String text) {}

    /** One person in one dataset, with the rows that go with theirs although they are not under their key. */
    record Target(Sealing sealing, List<Long> keyIds, List<RowId> adopted, Identifiers identifiers) {}

    /** @param idColumns the names of those in which a cell that is one of the ids counts too */
    record Sought(Mentions mentions, List<String> ids, Predicate<String> idColumns) {}
}
