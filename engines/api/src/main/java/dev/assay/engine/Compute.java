package dev.assay.engine;

import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.formats.input.TextPart;
import dev.assay.tables.TableTransaction;
import java.util.List;

/** The steps that read and write whole batches and tables, and that a cluster can therefore take over. */
public interface Compute {
    /** Stages the part's rows in a bronze table. */
    void stageText(TextPart part, Engine.TextOrigin origin, TableTransaction bronze, Cancellation cancellation);

    /** Holds each row of these bronze batches against the dataset's contract. */
    CheckedRows check(Dataset dataset, Engine.BronzeRows rows, List<Reference> references, Cancellation cancellation);

    /** Gives the transaction the schema of the SELECT's result, and stages that result. */
    void stageModel(Select model, TableTransaction target, Cancellation cancellation);
}
