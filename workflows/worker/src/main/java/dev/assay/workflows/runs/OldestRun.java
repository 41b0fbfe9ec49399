package dev.assay.workflows.runs;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;

/** A run that waits out an outage does not fail, so this is what Prometheus can alert on. */
@Singleton
public class OldestRun {
    private final Jdbi jdbi;
    private final Clock clock;
    private volatile Optional<Instant> startedAt = Optional.empty();

    OldestRun(Jdbi jdbi, Clock clock, MeterRegistry meters) {
        this.jdbi = jdbi;
        this.clock = clock;
        Gauge.builder("assay.oldest.unfinished.run.seconds", this::seconds).register(meters);
    }

    @Scheduled(identity = "Finding the oldest run", every = "5s", concurrentExecution = SKIP)
    void find() {
        startedAt = jdbi.withHandle(handle -> handle.select("SELECT min(started_at) FROM runs WHERE ended_at IS NULL")
                .mapTo(Instant.class)
                .findOne());
    }

    private long seconds() {
        return startedAt
                .map(start -> Duration.between(start, clock.instant()).toSeconds())
                .orElse(0L);
    }
}
