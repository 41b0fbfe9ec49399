package dev.assay.silver;

import dev.assay.api.batches.Verdict;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Arrival;
import dev.assay.engine.Profile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The ledger as it will be once a release is published. Until {@link #flush}, nobody else sees its new verdicts. */
final class PendingLedger implements VerdictLedger {
    private final VerdictLedger published;
    private final Map<TableName, Given> given = new HashMap<>();

    private static final class Given {
        final Map<Long, Verdict> byBatch = new TreeMap<>();
        long change;
    }

    PendingLedger(VerdictLedger published) {
        this.published = published;
    }

    void discard(TableName silver) {
        given.remove(silver);
    }

    void flush() {
        given.values().forEach(table -> published.record(table.change, List.copyOf(table.byBatch.values())));
    }

    @Override
    public Optional<Verdict> find(String dataset, int major, long batchId) {
        return Optional.ofNullable(of(dataset, major).get(batchId)).or(() -> published.find(dataset, major, batchId));
    }

    @Override
    public void record(long change, List<Verdict> verdicts) {
        for (Verdict verdict : verdicts) {
            Given table = given.computeIfAbsent(verdict.table(), any -> new Given());
            table.change = change;
            table.byBatch.put(verdict.batchId(), verdict);
        }
    }

    /** The published ledger caught up when the release began, and this one has missed nothing since. */
    @Override
    public void catchUp(long change, List<Verdict> verdicts) {}

    @Override
    public List<Verdict> unwritten(String dataset, int major) {
        return List.copyOf(of(dataset, major).values());
    }

    @Override
    public List<Arrival> accepted(String dataset, int major, long afterBatchId) {
        Map<Long, Verdict> news = of(dataset, major);
        return Stream.concat(
                        published.accepted(dataset, major, afterBatchId).stream()
                                .filter(batch -> !news.containsKey(batch.batchId())),
                        news.values().stream()
                                .filter(verdict -> verdict.accepted() && verdict.batchId() > afterBatchId)
                                .map(verdict -> new Arrival(verdict.batchId(), verdict.ingestedAt())))
                .sorted(Comparator.comparing(Arrival::batchId))
                .toList();
    }

    @Override
    public List<Long> blocked(String dataset, int major) {
        Map<Long, Verdict> news = of(dataset, major);
        return Stream.concat(
                        published.blocked(dataset, major).stream().filter(id -> !news.containsKey(id)),
                        news.values().stream().filter(Verdict::blocked).map(Verdict::batchId))
                .toList();
    }

    /** A profile is only read once its batch is accepted, so it need not wait. */
    @Override
    public void saveProfile(String dataset, int major, long batchId, Profile profile) {
        published.saveProfile(dataset, major, batchId, profile);
    }

    @Override
    public List<Profile> profiles(String dataset, int major, boolean withColumns, int limit) {
        return published.profiles(dataset, major, withColumns, limit);
    }

    @Override
    public Optional<Integer> majorBefore(String dataset, int major) {
        return Stream.concat(
                        published.majorBefore(dataset, major).stream(),
                        given.keySet().stream()
                                .filter(table -> table.stem().equals(dataset))
                                .flatMap(table -> table.major().stream().boxed())
                                .filter(other -> other < major))
                .max(Integer::compare);
    }

    private Map<Long, Verdict> of(String dataset, int major) {
        Given table = given.get(TableName.versioned(Layer.SILVER, dataset, major));
        return table == null ? Map.of() : table.byBatch;
    }
}
