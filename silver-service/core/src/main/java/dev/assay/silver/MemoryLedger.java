package dev.assay.silver;

import dev.assay.api.batches.Verdict;
import dev.assay.engine.Arrival;
import dev.assay.engine.Profile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ledger of a temporary lake. */
public final class MemoryLedger implements VerdictLedger {
    private final Map<Key, Entry> entries = new HashMap<>();
    private final Map<Key, Profile> profiles = new HashMap<>();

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

    @Override
    public synchronized void saveProfile(String dataset, int major, long batchId, Profile profile) {
        profiles.put(new Key(dataset, major, batchId), profile);
    }

    @Override
    public synchronized List<Profile> profiles(String dataset, int major, boolean withColumns, int limit) {
        return Arrival.ids(accepted(dataset, major, 0)).stream()
                .sorted(Comparator.reverseOrder())
                .flatMap(batchId -> IntStream.iterate(major, earlier -> earlier >= 0, earlier -> earlier - 1)
                        .mapToObj(earlier -> profiles.get(new Key(dataset, earlier, batchId)))
                        .filter(profile -> profile != null && (profile.hasColumns() || !withColumns))
                        .limit(1))
                .limit(limit)
                .toList();
    }

    private Stream<Verdict> of(String dataset) {
        return entries.values().stream()
                .map(Entry::verdict)
                .filter(verdict -> verdict.dataset().equals(dataset))
                .sorted(Comparator.comparing(Verdict::batchId));
    }
}
