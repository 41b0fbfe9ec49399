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
import org.jspecify.annotations.Nullable;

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

    Run start(PromoteRequest batch) {
        return start(batch, null);
    }

    /** Every replica that has added to an open batch asks this, and all get the same run. */
    Run land(PromoteRequest batch) {
        open.land(batch);
        // A rename may have taken it, still open, to another name.
        batches.get(batch.dataset(), batch.batchId());
        return start(batch, "events " + batch.dataset() + " " + batch.batchId());
    }

    private Run start(PromoteRequest batch, @Nullable String key) {
        Run run = services.runs().promote(batch, key);
        ledger.settle(batch);
        return run;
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
