package dev.assay.engine;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.Cancellation;
import java.util.List;

/** One of {@link Compute}'s steps, with what decides which engine takes it. */
public sealed interface Work {
    record Files(Dataset dataset) implements Work {}

    record Rows(Dataset dataset, Engine.BronzeRows rows, List<Reference> references) implements Work {}

    record Model(Select select, TableSettings table, Cancellation cancellation) implements Work {}
}
