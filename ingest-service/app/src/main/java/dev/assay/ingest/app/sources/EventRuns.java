package dev.assay.ingest.app.sources;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.kit.database.AdvisoryLocks;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;

/** Starts the run of each batch of events. The producer will not send them again, so one that fails to start is retried. */
@Singleton
public class EventRuns {
    private static final Duration OVERDUE_AFTER = Duration.ofSeconds(15);

    private final SourceLedger ledger;
    private final ApiClient services;
    private final Clock clock;
    private final AdvisoryLocks locks;

    EventRuns(SourceLedger ledger, ApiClient services, Clock clock, AdvisoryLocks locks) {
        this.ledger = ledger;
        this.services = services;
        this.clock = clock;
        this.locks = locks;
    }

    Run start(PromoteRequest batch) {
        Run run = services.runs().promote(batch);
        ledger.settle(batch);
        return run;
    }

    @Scheduled(identity = "Starting the runs of stored events", every = "15s", concurrentExecution = SKIP)
    void startOverdue() {
        locks.ifFree(
                "event runs",
                () -> ledger.unpromotedEvents(clock.instant().minus(OVERDUE_AFTER))
                        .forEach(this::start));
    }
}
