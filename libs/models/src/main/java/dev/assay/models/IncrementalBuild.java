package dev.assay.models;

import dev.assay.api.batches.Recomputed;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Increments;
import dev.assay.engine.Scope;
import dev.assay.sql.incremental.Derivation;
import dev.assay.tables.Descriptions;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.SealedColumns;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Brings a model's table up to date from what its inputs gained and lost since it was last built. Whenever that cannot be
 * shown to give what a whole build would, or would take longer, it stages nothing and says why.
 */
record IncrementalBuild(
        Increments increments, TableTransaction transaction, TableSettings settings, Cancellation cancellation) {
    /** So few rows take less time to compute than to follow. */
    private static final long FEW_ROWS = 10_000;

    /** To find, compare and replace a row costs about as much as writing this many anew. */
    private static final int COST_OF_A_ROW = 4;

    /** Once one row in this many is wanted, hardly a row group is spared. */
    private static final int SCATTERED = 500;

    private static final System.Logger LOG = System.getLogger(IncrementalBuild.class.getName());

    private static final class MustBeWhole extends RuntimeException {
        MustBeWhole(String why) {
            super(why);
        }
    }

    Recomputed attempt(ModelInputs inputs, Scope scope, Map<Stamp, String> stamps) {
        try {
            TableVersion built = lastBuild(stamps);
            long inputRows = scope.tables().keySet().stream()
                    .mapToLong(name -> inputs.get(name).rows())
                    .sum();
            require(
                    inputRows > FEW_ROWS || settings.materialized() == TableSettings.Materialized.INCREMENTAL,
                    "that is quicker for so few rows");
            Increments.Traced traced = increments.trace();
            traced.derivation().obstacle().ifPresent(obstacle -> require(false, obstacle.why()));
            Map<TableName, Increments.Change> changes = changes(built, inputs, scope, traced.derivation());
            requireCheaper(changes.values(), inputRows, built.rows());
            transaction.reshape(traced.result());
            require(Descriptions.sameColumns(transaction.schema(), built.schema()), "its columns changed");
            Increments.Staged staged = increments
                    .stage(
                            traced.derivation(),
                            changes,
                            transaction,
                            FEW_ROWS + Math.max(inputRows, built.rows()) / COST_OF_A_ROW)
                    .orElseThrow(() -> new MustBeWhole("the change bears on so many rows that this is quicker"));
            return Recomputed.of(
                    staged.added(), staged.removed(), transaction.partitioning().labels(staged.partitions()));
        } catch (MustBeWhole e) {
            return Recomputed.wholeBecause(String.valueOf(e.getMessage()));
        } catch (AssayException e) {
            // A trail also sees rows that the model's filters keep out, and files that a whole build has no need of.
            cancellation.throwIfCancelled();
            transaction.discardRows();
            LOG.log(System.Logger.Level.DEBUG, transaction.name() + " is built whole", inputs.arePersonal() ? null : e);
            return Recomputed.wholeBecause(
                    e.code() == ErrorCode.SQL_INVALID
                            ? "its keys cannot be computed for one of the changed rows"
                            : "the change could not be followed (" + e.code() + ")");
        }
    }

    private static void requireCheaper(Collection<Increments.Change> changes, long inputRows, long ownRows) {
        long added = changes.stream().mapToLong(change -> change.rows().added()).sum();
        long removed =
                changes.stream().mapToLong(change -> change.rows().removed()).sum();
        require(added + removed <= Math.max(FEW_ROWS, inputRows / 2), "most of its inputs' rows were written anew");
        // To read so many old rows is to read most of their files, only to find that most groups have changed.
        require(
                removed <= Math.max(Math.max(FEW_ROWS, ownRows), inputRows / SCATTERED),
                "more rows were replaced in its inputs than it has, so this is quicker");
    }

    private TableVersion lastBuild(Map<Stamp, String> stamps) {
        TableVersion built = transaction
                .base()
                .filter(table -> table.snapshotId().isPresent())
                .orElseThrow(() -> new MustBeWhole("this is its first build"));
        require(built.agreesOn(Stamp.SQL_SHA256, stamps), "its SQL changed");
        require(built.partitioning().is(settings.partitionBy()), "its partitioning changed");
        require(
                built.ofSnapshot(Stamp.BUILD).isPresent()
                        && built.ofSnapshot(Stamp.ENGINE).isEmpty(),
                "its last version was made by an erasure, by Spark or by an earlier release");
        return built;
    }

    private static Map<TableName, Increments.Change> changes(
            TableVersion built, ModelInputs inputs, Scope scope, Derivation derivation) {
        List<InputSnapshot> last = InputSnapshot.of(built);
        require(
                tables(last).equals(tables(inputs.snapshots())),
                "an input has its first batch, or a name in its SQL now stands for another table");
        Map<TableName, Increments.Change> changes = new TreeMap<>();
        for (TableName name : scope.tables().keySet()) {
            TableVersion input = inputs.get(name);
            require(!SealedColumns.any(input.schema()), name + " is encrypted");
            earlier(last, input).ifPresent(before -> {
                Derivation.Obstacle obstacle = derivation.others().get(name);
                if (obstacle != null) {
                    throw new MustBeWhole(name + " changed, and " + obstacle.why());
                }
                changes.put(name, new Increments.Change(before.files(), new TableHistory(input).changesSince(before)));
            });
        }
        return changes;
    }

    /** The input as it was at the last build; empty if it has not changed since. */
    private static Optional<TableVersion> earlier(List<InputSnapshot> last, TableVersion input) {
        if (input.snapshotId().isEmpty()) {
            return Optional.empty();
        }
        long snapshotId = last.stream()
                .filter(snapshot -> snapshot.table().equals(input.name()))
                .findFirst()
                .orElseThrow()
                .snapshotId();
        TableVersion before = new TableHistory(input)
                .find(snapshotId)
                .orElseThrow(
                        () -> new MustBeWhole("the snapshot of " + input.name() + " that it was built from is gone"));
        require(
                Descriptions.sameColumns(before.schema(), input.schema()),
                "the columns of " + input.name() + " changed");
        return before.snapshotId().equals(input.snapshotId()) ? Optional.empty() : Optional.of(before);
    }

    private static List<TableName> tables(List<InputSnapshot> snapshots) {
        return snapshots.stream().map(InputSnapshot::table).toList();
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new MustBeWhole(otherwise);
        }
    }
}
