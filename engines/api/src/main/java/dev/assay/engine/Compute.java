package dev.assay.engine;

import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.formats.input.TextPart;
import dev.assay.tables.TableDraft;
import java.util.List;

/** The steps that read and write whole batches and tables, and that a cluster can therefore take over. */
public interface Compute {
    /** Stages the part's rows in a bronze table. */
    void stageText(TextPart part, Engine.TextOrigin origin, TableDraft bronze, Cancellation cancellation);

    /** Holds each row of these bronze batches against the dataset's contract. */
    CheckedRows check(Dataset dataset, Engine.BronzeRows rows, List<Reference> references, Cancellation cancellation);

    /** Gives the draft the schema of the SELECT's result, and stages that result. */
    void stageModel(Select model, TableDraft target, Cancellation cancellation);
}
