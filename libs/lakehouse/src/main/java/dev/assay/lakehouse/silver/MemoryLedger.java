package dev.assay.lakehouse.silver;

import dev.assay.api.batches.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The ledger of a temporary lake. */
public final class MemoryLedger implements VerdictLedger {
    private final List<Verdict> verdicts = new ArrayList<>();

    @Override
    public synchronized Optional<Verdict> find(String dataset, int major, long batchId) {
        return of(dataset)
                .filter(verdict -> verdict.major() == major && verdict.batchId() == batchId)
                .findFirst();
    }

    @Override
    public synchronized void record(List<Verdict> given) {
        for (Verdict verdict : given) {
            Optional<Verdict> earlier = find(verdict.dataset(), verdict.major(), verdict.batchId());
            if (earlier.map(first -> first.blocked() && !verdict.blocked()).orElse(true)) {
                earlier.ifPresent(verdicts::remove);
                verdicts.add(verdict);
            }
        }
    }

    @Override
    public synchronized List<Long> accepted(String dataset, int major, long afterBatchId) {
        return of(dataset)
                .filter(verdict -> verdict.major() == major && !verdict.blocked() && verdict.batchId() > afterBatchId)
                .map(Verdict::batchId)
                .sorted()
                .toList();
    }

    @Override
    public synchronized Optional<Integer> majorBefore(String dataset, int major) {
        return of(dataset).map(Verdict::major).filter(other -> other < major).max(Integer::compare);
    }

    private Stream<Verdict> of(String dataset) {
        return verdicts.stream().filter(verdict -> verdict.dataset().equals(dataset));
    }
}
