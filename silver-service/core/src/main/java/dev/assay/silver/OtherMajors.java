package dev.assay.silver;

import dev.assay.api.batches.Reliance;
import dev.assay.api.batches.Verdict;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Arrival;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a major takes over from the dataset's other majors, and what it has that they lack. */
record OtherMajors(Attempt attempt) {

    /** The one whose batches a new major starts from. One that was never built has none to pass on. */
    Optional<Integer> predecessor() {
        return below(attempt.major.version().major())
                .filter(major -> attempt.lake
                        .find(TableName.versioned(Layer.SILVER, attempt.dataset.name(), major))
                        .flatMap(table -> table.property(Rebuilding.FINGERPRINT))
                        .isPresent())
                .findFirst();
    }

    /** Keeps out a batch that this major has not judged, and that another has been rid of. Empty for any other. */
    Optional<Verdict> keepOut(long batchId) {
        int own = attempt.major.version().major();
        Optional<Verdict> ended = below(Integer.MAX_VALUE)
                .filter(major -> major != own)
                .flatMap(major -> attempt.ledger.find(attempt.dataset.name(), major, batchId).stream())
                .filter(verdict -> !verdict.accepted() && !verdict.blocked())
                .findFirst()
                .filter(verdict -> attempt.recorded(batchId).isEmpty())
                .map(verdict -> verdict.endedIn(own, attempt.major.version().toString(), attempt.order.runId()));
        ended.ifPresent(verdict -> attempt.publishRejects(List.of(verdict)));
        return ended;
    }

    Reliance reliance() {
        Set<Long> elsewhere = attempt.relatives.liveMajorsOf(attempt.dataset.name()).stream()
                .filter(other -> !other.silver().equals(attempt.major.silver()))
                .flatMap(other -> new AcceptedBatches(attempt.lake, attempt.ledger, other).batchesAfter(0).stream())
                .map(Arrival::batchId)
                .collect(Collectors.toSet());
        return new Reliance(
                Arrival.ids(attempt.accepted.batchesAfter(0)).stream()
                        .filter(id -> !elsewhere.contains(id))
                        .toList(),
                new OrphanedChildren(attempt)
                        .countWithoutIt().entrySet().stream()
                                .filter(child -> child.getValue() > 0)
                                .map(child -> new Reliance.Children(child.getKey(), child.getValue()))
                                .toList());
    }

    /** Those that have given a verdict, newest first. */
    private Stream<Integer> below(int major) {
        String name = attempt.dataset.name();
        return Stream.iterate(
                        attempt.ledger.majorBefore(name, major),
                        Optional::isPresent,
                        last -> attempt.ledger.majorBefore(name, last.orElseThrow()))
                .map(Optional::orElseThrow);
    }
}
