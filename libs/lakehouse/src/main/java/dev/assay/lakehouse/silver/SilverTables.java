package dev.assay.lakehouse.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Preview;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.lakehouse.engine.CheckedRows;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.TableTurns;
import dev.assay.lakehouse.tables.TableVersion;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Keeps each silver table a function of its accepted batches and its contract, whatever overlaps or crashes. */
public final class SilverTables {
    private final Lake lake;
    private final Engine engine;
    private final VerdictLedger ledger;
    private final TableTurns turns = new TableTurns();

    public SilverTables(Lake lake, Engine engine, VerdictLedger ledger) {
        this.lake = lake;
        this.engine = engine;
        this.ledger = ledger;
    }

    /** A batch that has a verdict keeps it. */
    public Verdict promote(LiveMajor major, BronzeBatch batch, String runId, Cancellation cancellation) {
        while (true) {
            Optional<Verdict> verdict = whenSettled(major, cancellation, attempt -> {
                if (attempt.isUnderCurrentContract()) {
                    return Optional.of(attempt.promote(batch, runId));
                }
                attempt.conform();
                return Optional.empty();
            });
            if (verdict.isPresent()) {
                return verdict.get();
            }
        }
    }

    /** Creates the major's tables or brings them under this version; says so if that meant building them again. */
    public Optional<Rebuilt> conform(LiveMajor major, Cancellation cancellation) {
        return whenSettled(
                major,
                cancellation,
                attempt -> attempt.isUnderCurrentContract() ? Optional.empty() : attempt.conform());
    }

    /** Checks the rows that a major's table holds, as they arrived, against another contract. It writes nothing. */
    public Preview preview(Dataset proposed, int heldByMajor, Cancellation cancellation) {
        TableName table = TableName.versioned(Layer.SILVER, proposed.name(), heldByMajor);
        List<Long> accepted = ledger.accepted(proposed.name(), heldByMajor, 0);
        Optional<TableVersion> silver = lake.find(table);
        if (accepted.isEmpty() || silver.isEmpty()) {
            return new Preview(table, 0, 0, List.of());
        }
        Engine.BronzeRows held = new Engine.BronzeRows(
                lake.get(TableName.bronze(proposed.name())).filesOf(accepted),
                accepted,
                silver.map(TableVersion::files));
        try (CheckedRows rows = engine.check(proposed, held, cancellation)) {
            return new Preview(table, rows.rows(), rows.rejectedRows(), CheckedRows.rejections(rows.brokenRules()));
        }
    }

    private <T> T whenSettled(LiveMajor major, Cancellation cancellation, Function<Attempt, T> change) {
        return turns.take(major.silver(), cancellation, () -> {
            while (true) {
                try (Attempt attempt = new Attempt(lake, engine, ledger, major, cancellation)) {
                    if (!attempt.rollForward()) {
                        return change.apply(attempt);
                    }
                }
            }
        });
    }
}
