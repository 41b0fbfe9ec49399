package dev.assay.workflows.runs;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.runs.Run;
import dev.assay.api.runs.RunReport;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.Json;
import dev.assay.kit.database.AdvisoryLocks;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Jdbi;

/**
 * Counts each run that has ended, and reports it to the registry, which alerts of failures and looks at freshness. It
 * works from the record of runs, so no load waits for it, and no kind of run and no way of ending is left out.
 */
@Singleton
public class EndedRuns {
    private static final Logger LOG = Logger.getLogger(EndedRuns.class);
    private static final List<String> SUBJECT_FIELDS = List.of("dataset", "datasets", "table", "tables", "models");

    private final AdvisoryLocks locks;

    private final Jdbi jdbi;
    private final RunStore store;
    private final ApiClient services;
    private final RunMetrics metrics;

    private record Ended(String runId, String request) {}

    EndedRuns(Jdbi jdbi, RunStore store, ApiClient services, MeterRegistry meters, AdvisoryLocks locks) {
        this.locks = locks;
        this.jdbi = jdbi;
        this.store = store;
        this.services = services;
        this.metrics = new RunMetrics(meters);
    }

    @Scheduled(identity = "Reporting ended runs", every = "1s", concurrentExecution = SKIP)
    void follow() {
        jdbi.withHandle(handle -> handle.select(
                                "UPDATE runs SET counted = true WHERE ended_at IS NOT NULL AND NOT counted RETURNING run_id")
                        .mapTo(String.class)
                        .list())
                .forEach(runId -> metrics.count(store.get(runId)));

        if (!unreported().isEmpty()) {
            locks.ifFree("ended runs", this::reportAll);
        }
    }

    private List<Ended> unreported() {
        return jdbi.withHandle(handle -> handle.select("""
                        SELECT run_id, request FROM runs WHERE ended_at IS NOT NULL AND NOT reported
                        ORDER BY position LIMIT 100
                        """)
                .map((row, context) -> new Ended(row.getString(1), row.getString(2)))
                .list());
    }

    private void reportAll() {
        for (Ended run : unreported()) {
            if (!report(run)) {
                return;
            }
            jdbi.useHandle(handle -> handle.execute(
                    "UPDATE runs SET reported = true WHERE run_id = ? AND ended_at IS NOT NULL", run.runId()));
        }
    }

    /** False if it is to be tried again. One that the registry refuses must not hold up those after it. */
    private boolean report(Ended ended) {
        Run run = store.get(ended.runId());
        try {
            services.runs().report(new RunReport(run, subjects(run, ended.request())));
        } catch (AssayException e) {
            if (e.code().isOutage()) {
                return false;
            }
            LOG.errorf("The registry refused the report of run %s: %s", run.runId(), e.getMessage());
        }
        return true;
    }

    private static List<String> subjects(Run run, String request) {
        JsonNode fields = Json.read(request, JsonNode.class);
        return Stream.concat(
                        Stream.ofNullable(run.dataset()),
                        SUBJECT_FIELDS.stream()
                                .map(fields::path)
                                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                                .filter(JsonNode::isTextual)
                                .map(JsonNode::asText))
                .distinct()
                .toList();
    }
}
