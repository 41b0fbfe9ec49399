package dev.assay.engine;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.RowId;
import dev.assay.api.privacy.Identifiers;
import dev.assay.contracts.model.Dataset;
import dev.assay.sealing.Mentions;
import dev.assay.sealing.Sealing;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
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

    List<InBatch> find(PlannedFiles bronze, Target person);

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
            TableTransaction bronze);

    /** The columns in which anything was found, each with its number of rows. Deleted rows count. */
    Map<String, Long> search(PlannedFiles rows, Sought sought);

    /** Stages a model's rows without the person's. */
    void stageWithout(PlannedFiles rows, Striking striking, TableTransaction table);

    /** The person's rows and those that go with them for what they hold, opened, each as a JSON object. */
    List<String> export(PlannedFiles bronze, Target person);

    /** The keys of ids that cannot be anybody's, as when a row's cells have slipped. */
    List<Long> strayKeys(PlannedFiles bronze, Sealing sealing, Identifiers known);

    /** The batches in which any cell has one of the identifying values. */
    List<Long> batchesMentioning(PlannedFiles bronze, Identifiers known);

    /** Stages all the rows with those values replaced, and each cell sealed as it was. */
    void stageWithoutMentions(PlannedFiles rows, Identifiers known, TableTransaction bronze);

    /**
     * A row goes if one of its {@code idColumns} has one of the ids, or if it has no id and a mention. In the rows that
     * stay, a cell with a mention is emptied, and so is a reference to the person.
     */
    record Striking(
            Mentions mentions,
            List<String> ids,
            List<String> idColumns,
            List<String> references,
            List<String> emptied) {}

    /**
     * A batch that has anything of the person's, if only a reference to them.
     *
     * @param unattributed rows that belong to nobody, and hold their id or an identifying value
     */
    record InBatch(long batchId, long own, long unattributed) {}

    record Cell(String column, String text) {}

    /** One person in one dataset, with the rows that go with theirs although they are not under their key. */
    record Target(
            Sealing sealing, List<Long> keyIds, List<RowId> adopted, List<Long> strayKeys, Identifiers identifiers) {}

    /** @param idColumns the names of those in which a cell that is one of the ids counts too */
    record Sought(Mentions mentions, List<String> ids, Predicate<String> idColumns) {}
}
