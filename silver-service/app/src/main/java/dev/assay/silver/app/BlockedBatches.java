package dev.assay.silver.app;

import dev.assay.silver.LiveMajor;
import dev.assay.workflows.api.BlockedBatchActivities;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

public record BlockedBatches(PostgresLedger ledger, RegisteredRelatives datasets) implements BlockedBatchActivities {

    @Override
    public List<Blocked> blockedBatches(String dataset) {
        return datasets.liveMajorsOf(dataset).stream()
                .flatMap(major -> blockedBy(major, dataset))
                .sorted(Comparator.comparing((Blocked batch) -> !batch.outdated())
                        .thenComparing(Blocked::batchId))
                .limit(MOST_LISTED)
                .toList();
    }

    private Stream<Blocked> blockedBy(LiveMajor major, String dataset) {
        int number = major.version().major();
        return ledger.blocked(dataset, number).stream()
                .flatMap(id -> ledger.find(dataset, number, id).stream())
                .map(verdict -> new Blocked(
                        verdict.batchId(),
                        verdict.runId(),
                        !verdict.contractVersion().equals(major.version().toString())));
    }
}
