package dev.assay.models;

import dev.assay.api.batches.Recomputed;
import dev.assay.contracts.model.PartitionTerm;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Increments;
import dev.assay.engine.Scope;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.incremental.PartitionTrace;
import dev.assay.sql.incremental.Rounding;
import dev.assay.tables.ChangedRows;
import dev.assay.tables.Excerpt;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.Partition;
import dev.assay.tables.Partitioning;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import dev.assay.tables.TimeWindow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Recomputes the partitions that changed rows touch, by comparing each input with the snapshot that the table was last
 * built from. Whenever that cannot be shown to give what a whole build would, it stages nothing and says why.
 */
record IncrementalBuild(Increments increments, TableTransaction transaction, List<PartitionTerm> partitionBy) {
    private static final class MustBeWhole extends RuntimeException {
        MustBeWhole(String why) {
            super(why);
        }
    }

    Recomputed attempt(ModelInputs inputs, Scope scope, Map<Stamp, String> stamps) {
        try {
            TableVersion built = transaction
                    .base()
                    .filter(table -> table.snapshotId().isPresent())
                    .orElseThrow(() -> new MustBeWhole("this is its first build"));
            require(
                    built.ofSnapshot(Stamp.SQL_SHA256).equals(Optional.ofNullable(stamps.get(Stamp.SQL_SHA256))),
                    "its SQL changed");
            require(built.partitioning().is(partitionBy), "its partitioning changed");
            List<InputSnapshot> last = InputSnapshot.of(built);
            require(
                    tables(last).equals(tables(inputs.snapshots())),
                    "an input has its first batch, or a name in its SQL now stands for another table");
            Increments.Traced traced = trace();
            Map<TableName, ChangedRows> changes = new TreeMap<>();
            scope.tables()
                    .keySet()
                    .forEach(name -> earlier(last, inputs.get(name)).ifPresent(before -> {
                        require(
                                traced.proof().followed().contains(name),
                                name + " changed, and its rows can bear on any partition");
                        changes.put(
                                name,
                                new TableHistory(inputs.get(name))
                                        .changesSince(before)
                                        .orElseThrow(() -> new MustBeWhole(name + " was rebuilt")));
                    }));
            transaction.reshape(traced.result());
            require(transaction.schema().sameSchema(built.schema()), "its columns changed");
            return recompute(inputs, changes, traced.proof());
        } catch (MustBeWhole e) {
            return Recomputed.wholeBecause(String.valueOf(e.getMessage()));
        }
    }

    /** An apply refuses such SQL, but a new column in an input can change what a name means. */
    private Increments.Traced trace() {
        try {
            return increments.trace(partitionBy);
        } catch (ParsedSelect.Refusal e) {
            throw new MustBeWhole(String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
        }
    }

    private Recomputed recompute(ModelInputs inputs, Map<TableName, ChangedRows> changes, PartitionTrace trace) {
        try {
            Set<Partition> touched = increments.touchedBy(changes, trace, transaction.partitioning());
            List<String> labels = transaction.partitioning().labels(touched);
            if (!touched.isEmpty()) {
                increments.stage(touched, needed(inputs, trace, touched), transaction);
                transaction.replacePartitions(touched);
            }
            return Recomputed.of(labels);
        } catch (AssayException e) {
            // The trace also sees rows that the model's filters keep from its expressions. Only the whole can tell.
            if (e.code() != ErrorCode.SQL_INVALID) {
                throw e;
            }
            throw new MustBeWhole("its partition column cannot be computed for one of the changed rows");
        }
    }

    private Map<TableName, Excerpt> needed(ModelInputs inputs, PartitionTrace trace, Set<Partition> touched) {
        Map<TableName, Excerpt> needed = new TreeMap<>();
        List<Partitioning.Field> fields = transaction.partitioning().fields();
        for (PartitionTrace.Time time : trace.times()) {
            TableVersion input = inputs.get(time.table());
            Rounding rounding = time.rounding();
            NestedField column = input.schema().columns().get(rounding.position());
            fields.stream()
                    .filter(field -> field.source().name().equals(time.column()) && TimeWindow.holdsTime(column))
                    .flatMap(field -> TimeWindow.of(field, fields.indexOf(field), touched).stream())
                    .map(window -> window.widened(rounding.daysBefore(), rounding.daysAfter()))
                    .forEach(window -> needed.computeIfAbsent(time.table(), name -> input.excerpt(column, window)));
        }
        return needed;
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
        require(before.schema().sameSchema(input.schema()), "the columns of " + input.name() + " changed");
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
