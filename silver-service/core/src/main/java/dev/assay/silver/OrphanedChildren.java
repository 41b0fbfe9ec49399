package dev.assay.silver;

import dev.assay.core.TableName;
import dev.assay.engine.Accepted;
import dev.assay.engine.Arrival;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine;
import dev.assay.engine.Reference;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Finds the published rows of other datasets that a change to this attempt's major would leave with no parent. */
record OrphanedChildren(Attempt attempt) {

    /** Once the staged tables are published. */
    Map<TableName, Long> count() {
        return count(child -> orphansIn(child, parent -> Stream.of(staged(parent))));
    }

    /** Once the major is gone. Rows that have no parent as it is do not count. */
    Map<TableName, Long> countWithoutIt() {
        return count(child -> {
            long orphans = orphansIn(child, parent -> Stream.empty());
            return orphans == 0 ? 0 : orphans - orphansIn(child, Stream::of);
        });
    }

    private Map<TableName, Long> count(ToLongFunction<LiveMajor> orphansIn) {
        Map<TableName, Long> orphans = new TreeMap<>();
        attempt.relatives.descendantsOf(attempt.dataset.name()).stream()
                .filter(child -> !child.equals(attempt.dataset.name()))
                .flatMap(child -> attempt.relatives.liveMajorsOf(child).stream())
                .forEach(child -> orphans.put(child.silver(), orphansIn.applyAsLong(child)));
        return orphans;
    }

    private long orphansIn(LiveMajor child, Function<Reference.Parent, Stream<Reference.Parent>> inItsPlace) {
        List<Reference> references = attempt.foreignKeys().of(child.dataset(), List.of()).stream()
                .filter(key -> key.parents().stream().anyMatch(this::isThis))
                .map(key -> new Reference(
                        key.columns(),
                        key.reason(),
                        key.ownTargets(),
                        key.parents().stream()
                                .flatMap(parent -> isThis(parent) ? inItsPlace.apply(parent) : Stream.of(parent))
                                .toList()))
                .toList();
        if (references.isEmpty()) {
            return 0;
        }
        return new PublishedRows(attempt)
                .check(child.dataset(), child.version().major(), references, CheckedRows::orphanRows)
                .orElse(0L);
    }

    private boolean isThis(Reference.Parent parent) {
        return parent.table().equals(attempt.major.silver());
    }

    private Reference.Parent staged(Reference.Parent parent) {
        return new Reference.Parent(
                parent.table(),
                parent.dataset(),
                parent.targets(),
                attempt.silver.candidateFiles(),
                parent.accepted()
                        .map(earlier -> new Reference.Earlier(
                                new WithQuarantine(earlier.rows(), attempt.quarantine.candidateFiles()),
                                earlier.excused())));
    }

    private record WithQuarantine(Accepted batches, PlannedFiles rejected) implements Accepted {
        @Override
        public List<Arrival> batchesAfter(long batchId) {
            return batches.batchesAfter(batchId);
        }

        @Override
        public Engine.BronzeRows rowsOf(List<Arrival> wanted) {
            return batches.rowsOf(wanted);
        }
    }
}
