package dev.assay.workflows.openlineage;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.core.Labelled;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.database.AdvisoryLocks;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.workflows.runs.RunStore;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineageClientUtils;
import io.quarkus.runtime.Startup;
import io.quarkus.scheduler.Scheduled;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jdbi.v3.core.Jdbi;

/**
 * Turns the record of runs into OpenLineage events, so no run waits for it and none is left out. Events are written
 * at once and sent by another thread: after an outage they still describe the tables as they were.
 */
@Singleton
@Startup
public class OpenLineageFeed {
    private final Jdbi jdbi;
    private final RunStore store;
    private final AdvisoryLocks locks;
    private final Optional<Outlet> outlet;

    /** How much of a run has been put into events. */
    private enum Told implements Labelled {
        NOTHING,
        START,
        END
    }

    private record Outlet(Endpoint endpoint, EventQueue queue, RunEvents events) {}

    private record Untold(long position, String runId, String request, Told told) {}

    OpenLineageFeed(
            Jdbi jdbi,
            RunStore store,
            ApiClient services,
            RegistryClient registry,
            ServiceConfig config,
            @ConfigProperty(name = "quarkus.datasource.jdbc.url") String database,
            Clock clock,
            MeterRegistry meters,
            AdvisoryLocks locks) {
        this.jdbi = jdbi;
        this.store = store;
        this.locks = locks;
        this.outlet = OpenLineageSettings.from(System.getenv()).map(settings -> {
            Endpoint endpoint = new Endpoint(settings);
            EventQueue queue = new EventQueue(jdbi, clock, endpoint);
            Gauge.builder("assay.openlineage.waiting.events", queue::size).register(meters);
            DatasetNames names =
                    new DatasetNames(settings.namespace(), config.urlForPeople(), database, System.getenv());
            return new Outlet(endpoint, queue, new RunEvents(names, () -> new Facts(services, registry)));
        });
    }

    @PreDestroy
    void stop() {
        outlet.ifPresent(open -> open.endpoint().close());
    }

    @Scheduled(identity = "Writing OpenLineage events", every = "1s", concurrentExecution = SKIP)
    void writeAll() {
        outlet.ifPresentOrElse(open -> write(open.events(), open.queue()), this::passOver);
    }

    @Scheduled(identity = "Sending OpenLineage events", every = "1s", concurrentExecution = SKIP)
    void sendAll() {
        outlet.ifPresent(open -> locks.ifFree("OpenLineage", open.queue()::send));
    }

    /** So that an endpoint that is set later is not sent old runs with today's columns. */
    private void passOver() {
        jdbi.useHandle(handle -> handle.execute(
                "UPDATE runs SET lineage_told = 'end' WHERE lineage_told <> 'end' AND ended_at IS NOT NULL"));
    }

    private void write(RunEvents events, EventQueue queue) {
        List<Untold> runs = jdbi.withHandle(handle -> handle.select("""
                        SELECT position, run_id, request, lineage_told FROM runs
                        WHERE lineage_told <> 'end' AND (lineage_told = 'nothing' OR ended_at IS NOT NULL)
                        ORDER BY position LIMIT 100
                        """)
                .map((row, context) -> new Untold(
                        row.getLong(1),
                        row.getString(2),
                        row.getString(3),
                        Labelled.find(Told.class, row.getString(4)).orElseThrow()))
                .list());
        for (Untold untold : runs) {
            Run run = store.get(untold.runId);
            List<RunEvent> written = new ArrayList<>();
            if (untold.told == Told.NOTHING) {
                written.add(events.start(run));
            }
            if (run.endedAt() != null) {
                written.addAll(events.end(run, untold.request));
            }
            jdbi.useTransaction(transaction -> {
                int ours = transaction.execute(
                        "UPDATE runs SET lineage_told = ? WHERE position = ? AND run_id = ? AND lineage_told = ?",
                        (run.endedAt() == null ? Told.START : Told.END).label(),
                        untold.position,
                        untold.runId,
                        untold.told.label());
                if (ours == 1) {
                    written.forEach(event -> queue.add(transaction, run.runId(), OpenLineageClientUtils.toJson(event)));
                }
            });
        }
    }
}
