package dev.assay.ingest.app.sources;

import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.kit.background.Chore;
import dev.assay.kit.database.AdvisoryLocks;
import io.quarkus.runtime.Startup;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;

/** Starts the run of each batch of events. The producer will not send them again, so one that fails to start is retried. */
@Singleton
@Startup
public class EventRuns {
    private static final Duration INTERVAL = Duration.ofSeconds(15);

    private final SourceLedger ledger;
    private final ApiClient services;
    private final Chore starting;

    EventRuns(SourceLedger ledger, ApiClient services, Clock clock, AdvisoryLocks locks) {
        this.ledger = ledger;
        this.services = services;
        this.starting = new Chore(
                "Starting the runs of stored events",
                INTERVAL,
                () -> locks.ifFree(
                        "event runs",
                        () -> ledger.unpromotedEvents(clock.instant().minus(INTERVAL))
                                .forEach(this::start)));
    }

    Run start(PromoteRequest batch) {
        Run run = services.runs().promote(batch);
        ledger.settle(batch);
        return run;
    }

    @PreDestroy
    void stop() {
        starting.close();
    }
}
