package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.query.PublishedVersion;
import dev.assay.api.query.PublishedVersion.Restored;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Select;
import dev.assay.stored.BuildFormats;
import dev.assay.tables.Lake;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Takes a model's table back to an earlier version by publishing that version's rows again, so that its history stays
 * true. The same commit puts the table on hold, and a build that was under way loses to it.
 */
public final class Rollbacks {
    private static final String HELD = "assay.held";

    private final Lake lake;
    private final Engine engine;
    private final TableLocks locks;

    public Rollbacks(Lake lake, Engine engine) {
        this.lake = lake;
        this.locks = new TableLocks(lake);
        this.engine = engine;
    }

    /** The rollback that holds the table, if one does. */
    public static Optional<PublishedVersion> holding(TableVersion table) {
        return table.property(HELD).filter(Boolean::parseBoolean).flatMap(held -> new TableHistory(table).newest());
    }

    /** What a build reports in place of building a table that is held. */
    static Optional<ModelOutcome> heldOutcome(TableTransaction transaction) {
        return transaction
                .base()
                .flatMap(Rollbacks::holding)
                .map(PublishedVersion::rollback)
                .map(rollback -> ModelOutcome.notBuilt(
                        transaction.name(),
                        ModelOutcome.Status.HELD,
                        "rolled back to version " + rollback.to() + " by run " + rollback.runId()
                                + "; an `assay apply` builds it again, unless that only changes other tables"));
    }

    /** Does nothing if this run has done it already. */
    public void rollBack(RollbackRequest request, String runId, Cancellation cancellation) {
        change(request.table(), cancellation, (transaction, now) -> {
            if (ModelHistory.is(now)) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        request.table()
                                + " is a history, and would lose versions for good. Roll back its model, and it records that too.");
            }
            TableHistory history = new TableHistory(now);
            if (history.versions().stream()
                    .map(PublishedVersion::rollback)
                    .anyMatch(done -> done != null && done.runId().equals(runId))) {
                return;
            }
            TableVersion old = history.version(request.to());
            // New files, since expiring the snapshots between would take the old ones for garbage.
            engine.stageModel(
                    Select.of("FROM " + transaction.name(), Map.of(transaction.name(), old.files())),
                    transaction,
                    cancellation);
            transaction.replaceAllRows();
            transaction.setProperty(HELD, "true");
            // The rows come from that version's SQL and inputs, which is what the next build must compare with.
            Map<Stamp, String> stamps = old.stamps();
            // Else it would pin its readers' other inputs to that time, or keep them from being built.
            stamps.remove(Stamp.ORIGINS);
            long to = new TableHistory(old).newest().orElseThrow().version();
            stamps.put(Stamp.ROLLBACK, BuildFormats.ROLLBACK.write(new Restored(to, runId, request.reason())));
            transaction.publish(stamps);
        });
    }

    /** Ends a hold that began before the model was applied: the run of an apply may be late. */
    public void release(TableName table, Instant appliedAt, Cancellation cancellation) {
        if (lake.find(table).flatMap(Rollbacks::holding).isEmpty()) {
            return;
        }
        change(table, cancellation, (transaction, now) -> {
            if (holding(now)
                    .filter(since -> !since.publishedAt().isAfter(appliedAt))
                    .isPresent()) {
                transaction.setProperty(HELD, "false");
                transaction.publishShape();
            }
        });
    }

    private void change(TableName table, Cancellation cancellation, BiConsumer<TableTransaction, TableVersion> work) {
        locks.withLock(table, cancellation, () -> {
            try (TableTransaction transaction = lake.begin(table)) {
                work.accept(
                        transaction,
                        transaction
                                .base()
                                .orElseThrow(() -> new AssayException(
                                        ErrorCode.UNKNOWN_VERSION,
                                        table + " was never built, so it has no versions.")));
                return table;
            }
        });
    }
}
