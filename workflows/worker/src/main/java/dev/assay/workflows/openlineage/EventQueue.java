package dev.assay.workflows.openlineage;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** The events that the endpoint has yet to take. Each is sent at least once, unless it is refused or waits too long. */
final class EventQueue {
    private static final Logger LOG = Logger.getLogger(EventQueue.class);
    private static final Duration LONGEST_WAIT = Duration.ofDays(7);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);

    private final Jdbi jdbi;
    private final Clock clock;
    private final Endpoint endpoint;
    private Duration pause = FIRST_PAUSE;
    private Instant resumeAt = Instant.MIN;

    private record Waiting(long position, String runId, String event) {}

    EventQueue(Jdbi jdbi, Clock clock, Endpoint endpoint) {
        this.jdbi = jdbi;
        this.clock = clock;
        this.endpoint = endpoint;
    }

    void add(Handle transaction, String runId, String event) {
        transaction.execute(
                "INSERT INTO lineage_events (run_id, event, queued_at) VALUES (?, ?, ?)",
                runId,
                event,
                clock.instant());
    }

    long size() {
        return jdbi.withHandle(handle -> handle.select("SELECT count(*) FROM lineage_events")
                .mapTo(Long.class)
                .one());
    }

    /** From one thread of one replica at a time. An event on which the server fails goes behind the others, so that it holds up none. */
    void send() {
        while (!clock.instant().isBefore(resumeAt)) {
            Optional<Waiting> next = jdbi.withHandle(handle -> handle.select(
                            "SELECT position, run_id, event FROM lineage_events ORDER BY failures, position LIMIT 1")
                    .map((row, context) -> new Waiting(row.getLong(1), row.getString(2), row.getString(3)))
                    .findOne());
            if (next.isEmpty()) {
                return;
            }
            settle(next.get(), endpoint.send(next.get().event));
        }
    }

    private void settle(Waiting event, Endpoint.Reply reply) {
        if (reply.fate() == Endpoint.Fate.REFUSED) {
            LOG.errorf("The OpenLineage endpoint refused an event of run %s: %s", event.runId, reply.reason());
        } else if (reply.fate() == Endpoint.Fate.FAILED) {
            execute("UPDATE lineage_events SET failures = failures + 1 WHERE position = ?", event.position);
        }
        if (reply.fate() == Endpoint.Fate.TAKEN || reply.fate() == Endpoint.Fate.REFUSED) {
            execute("DELETE FROM lineage_events WHERE position = ?", event.position);
            pause = FIRST_PAUSE;
            return;
        }
        LOG.warnf("OpenLineage events wait, and are tried again in %s s: %s", pause.toSeconds(), reply.reason());
        resumeAt = clock.instant().plus(pause);
        pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        int dropped = execute(
                "DELETE FROM lineage_events WHERE queued_at < ?",
                clock.instant().minus(LONGEST_WAIT));
        if (dropped > 0) {
            LOG.errorf("%s OpenLineage events were dropped after %s days of waiting", dropped, LONGEST_WAIT.toDays());
        }
    }

    private int execute(String sql, Object argument) {
        return jdbi.withHandle(handle -> handle.execute(sql, argument));
    }
}
