package dev.assay.ingest.app.sources;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.ingest.app.landing.BatchLedger;
import dev.assay.ingest.app.landing.OpenBatches;
import dev.assay.kit.database.AdvisoryLocks;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Starts the run of each batch of events. The producer will not send them again, so one that fails to start is retried. */
@Singleton
public class EventRuns {
    private static final Duration OVERDUE_AFTER = Duration.ofSeconds(15);

    private final SourceLedger ledger;
    private final OpenBatches open;
    private final BatchLedger batches;
    private final ApiClient services;
    private final Clock clock;
    private final AdvisoryLocks locks;

    EventRuns(
            SourceLedger ledger,
            OpenBatches open,
            BatchLedger batches,
            ApiClient services,
            Clock clock,
            AdvisoryLocks locks) {
        this.ledger = ledger;
        this.open = open;
        this.batches = batches;
        this.services = services;
        this.clock = clock;
        this.locks = locks;
    }

    /** Every replica and every repeat gets the same run, until a repeat sends the batch to another major. */
    Run start(PromoteRequest batch) {
        // This fails if a rename has taken it to another name.
        List<Integer> majors = batches.get(batch.dataset(), batch.batchId()).majors();
        Run run = services.runs().promote(batch, "events %s %s %s".formatted(batch.dataset(), batch.batchId(), majors));
        ledger.settle(batch);
        return run;
    }

    Run land(PromoteRequest batch) {
        open.land(batch);
        return start(batch);
    }

    @Scheduled(identity = "Starting the runs of stored events", every = "15s", concurrentExecution = SKIP)
    void startOverdue() {
        Instant due = clock.instant().minus(OVERDUE_AFTER);
        locks.ifFree("event runs", () -> {
            ledger.unpromotedEvents(due).forEach(this::start);
            open.openedBefore(due).forEach(this::land);
        });
    }
}
