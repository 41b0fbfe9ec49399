package dev.assay.lakehouse.silver;

import dev.assay.api.batches.Verdict;
import dev.assay.lakehouse.engine.Arrival;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The ledger of a temporary lake. */
public final class MemoryLedger implements VerdictLedger {
    private final Map<Key, Entry> entries = new HashMap<>();

    private record Key(String dataset, int major, long batchId) {}

    private record Entry(long change, Verdict verdict) {}

    @Override
    public synchronized Optional<Verdict> find(String dataset, int major, long batchId) {
        return Optional.ofNullable(entries.get(new Key(dataset, major, batchId)))
                .map(Entry::verdict);
    }

    @Override
    public synchronized void record(long change, List<Verdict> verdicts) {
        verdicts.forEach(verdict -> entries.merge(
                new Key(verdict.dataset(), verdict.major(), verdict.batchId()),
                new Entry(change, verdict),
                (old, next) -> old.change() < change ? next : old));
    }

    @Override
    public synchronized List<Arrival> accepted(String dataset, int major, long afterBatchId) {
        return of(dataset)
                .filter(verdict -> verdict.major() == major && verdict.accepted() && verdict.batchId() > afterBatchId)
                .map(verdict -> new Arrival(verdict.batchId(), verdict.ingestedAt()))
                .toList();
    }

    @Override
    public synchronized List<Long> blocked(String dataset, int major) {
        return of(dataset)
                .filter(verdict -> verdict.major() == major && verdict.blocked())
                .map(Verdict::batchId)
                .toList();
    }

    @Override
    public synchronized Optional<Integer> majorBefore(String dataset, int major) {
        return of(dataset).map(Verdict::major).filter(other -> other < major).max(Integer::compare);
    }

    private Stream<Verdict> of(String dataset) {
        return entries.values().stream()
                .map(Entry::verdict)
                .filter(verdict -> verdict.dataset().equals(dataset))
                .sorted(Comparator.comparing(Verdict::batchId));
    }
}
