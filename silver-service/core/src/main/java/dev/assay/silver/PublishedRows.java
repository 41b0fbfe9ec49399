package dev.assay.silver;

import dev.assay.contracts.model.Dataset;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Arrival;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine;
import dev.assay.engine.Reference;
import dev.assay.tables.TableVersion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Checks the rows that a major's table holds, as they arrived, against other rules. It writes nothing. */
record PublishedRows(Attempt attempt) {

    /** Empty if the table has no rows. */
    <T> Optional<T> check(Dataset rules, int major, List<Reference> references, Function<CheckedRows, T> reading) {
        List<Long> accepted = Arrival.ids(attempt.ledger.accepted(rules.name(), major, 0));
        Optional<TableVersion> silver = attempt.lake.find(TableName.versioned(Layer.SILVER, rules.name(), major));
        if (accepted.isEmpty() || silver.isEmpty() || silver.get().rows() == 0) {
            return Optional.empty();
        }
        Engine.BronzeRows held = new AcceptedBatches(attempt.lake, attempt.ledger, rules.name(), major, Map.of())
                .rowsWithIds(accepted)
                .within(silver.get().files());
        try (CheckedRows rows = attempt.check(rules, held, references)) {
            return Optional.of(reading.apply(rows));
        }
    }
}
