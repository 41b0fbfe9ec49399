package dev.assay.workflows.runs;

import dev.assay.api.Page;
import dev.assay.api.registry.Rename;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.database.Examples;
import dev.assay.kit.database.RenamedInJson;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import jakarta.inject.Singleton;
import java.net.URI;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** The runs, in PostgreSQL. */
@Singleton
public class RunStore implements Journal {
    /** How soon a waiting client hears of progress that another replica wrote. */
    private static final Duration LOOK_AGAIN = Duration.ofMillis(250);

    private final Jdbi jdbi;
    private final Clock clock;
    private final Histories histories;
    private final Optional<URI> jaeger;
    private final Optional<String> workflowPages;
    private final AtomicReference<CountDownLatch> nextWrite = new AtomicReference<>(new CountDownLatch(1));

    RunStore(Jdbi jdbi, Clock clock, ServiceConfig config, Histories histories) {
        this.histories = histories;
        this.jdbi = jdbi;
        this.clock = clock;
        this.jaeger = config.jaegerUrl();
        this.workflowPages = config.temporal()
                .uiUrl()
                .map(url -> url.toString().replaceFirst("/+$", "") + "/namespaces/"
                        + ApiClient.escape(config.temporal().namespace()) + "/workflows/");
    }

    @Override
    public void recordStart(Start start) {
        // Temporal lets a workflow take the id of one that has ended, whose record then moves aside.
        jdbi.useHandle(handle -> handle.execute(
                "UPDATE runs SET run_id = run_id || '~' || position WHERE run_id = ? AND ended_at IS NOT NULL",
                start.runId()));
        SpanContext span = Span.current().getSpanContext();
        jdbi.useHandle(handle -> handle.createUpdate("""
                        INSERT INTO runs (run_id, kind, request, dataset, batch_id, trace_id, outcome, started_at)
                        VALUES (:runId, :kind, :request::jsonb, :dataset, :batchId, :traceId, :outcome::json, :now)
                        ON CONFLICT (run_id) DO NOTHING
                        """)
                .bindMethods(start)
                .bind("traceId", span.isValid() ? span.getTraceId() : null)
                .bind("outcome", RunFormats.OUTCOME.write(Outcome.NOT_BEGUN))
                .bind("now", clock.instant())
                .execute());
    }

    @Override
    public void recordProgress(String runId, Outcome outcome) {
        jdbi.useHandle(handle -> handle.createUpdate("""
                        UPDATE runs SET outcome = :outcome::json, ended_at = :endedAt,
                                        steps = jsonb_build_object(:step, :now) || steps
                        WHERE run_id = :runId
                        """)
                .bind("step", outcome.step().label())
                .bind("now", clock.instant().toString())
                .bind("outcome", RunFormats.OUTCOME.write(outcome))
                .bindByType("endedAt", outcome.status() == Run.Status.RUNNING ? null : clock.instant(), Instant.class)
                .bind("runId", runId)
                .execute());
        nextWrite.getAndSet(new CountDownLatch(1)).countDown();
    }

    @Override
    public void forgetExamples(List<String> datasets) {
        // Temporal's history cannot be edited, and goes first, while the record still says which.
        jdbi.withHandle(handle -> Examples.about(
                                datasets,
                                handle.createQuery("SELECT run_id FROM runs WHERE ended_at IS NOT NULL AND "
                                        + Examples.areIn("outcome")))
                        .mapTo(String.class)
                        .list())
                .forEach(histories::delete);
        Examples.forget(jdbi, "runs", "outcome", datasets);
    }

    @Override
    public void renameRuns(Rename dataset) {
        jdbi.useHandle(handle -> RenamedInJson.about(dataset, handle.createUpdate("""
                        UPDATE runs SET dataset = CASE dataset WHEN :old THEN :new ELSE dataset END,
                                        request = %s::jsonb, outcome = %s::json
                        WHERE dataset = :old OR outcome::text ~ :oldInJson
                        """.formatted(
                                RenamedInJson.text("request"), RenamedInJson.text("outcome"))))
                .execute());
        jdbi.useHandle(handle -> handle.createUpdate("""
                        UPDATE runs SET request = jsonb_set(request, '{datasets}', (
                            SELECT jsonb_agg(DISTINCT CASE name WHEN :old THEN :new ELSE name END)
                            FROM jsonb_array_elements_text(request -> 'datasets') AS name))
                        WHERE kind = 'DELIVER' AND request -> 'datasets' @> to_jsonb(:old::text)
                        """)
                .bind("old", dataset.oldName())
                .bind("new", dataset.newName())
                .execute());
    }

    Optional<Run> find(String runId) {
        return jdbi.withHandle(handle -> handle.select("SELECT * FROM runs WHERE run_id = ?", runId)
                .map((row, context) -> run(row))
                .findOne());
    }

    public Run get(String runId) {
        return find(runId)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.NOT_FOUND,
                        "There is no run " + runId
                                + ". `assay runs` lists them; old ones are deleted (ASSAY_KEEP_RUNS)."));
    }

    /** Its workflow's input, as JSON. */
    String request(String runId) {
        return jdbi.withHandle(handle -> handle.select("SELECT request FROM runs WHERE run_id = ?", runId)
                .mapTo(String.class)
                .one());
    }

    /** The run as soon as it has ended, or as it is when the time is up. */
    Run awaitEnd(String runId, Duration limit) throws InterruptedException {
        Instant deadline = clock.instant().plus(limit);
        while (true) {
            CountDownLatch written = Objects.requireNonNull(nextWrite.get());
            Run run = get(runId);
            if (run.endedAt() != null || !clock.instant().isBefore(deadline)) {
                return run;
            }
            boolean unused = written.await(LOOK_AGAIN.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** Newest first. */
    Page<Run> list(
            @Nullable String dataset, boolean latest, boolean deliveries, int limit, @Nullable String afterRunId) {
        List<Run> runs = jdbi.withHandle(handle -> handle.createQuery("""
                        SELECT * FROM runs
                        WHERE (:dataset::text IS NULL OR dataset = :dataset
                                 OR (kind = 'DELIVER' AND request -> 'datasets' @> to_jsonb(:dataset::text)))
                          AND (NOT :latest OR position IN (
                              SELECT max(position) FROM (
                                  SELECT position, dataset, ended_at FROM runs WHERE dataset IS NOT NULL AND kind <> 'PULL'
                                  UNION ALL
                                  SELECT position, jsonb_array_elements_text(request -> 'datasets'), ended_at FROM runs
                                  WHERE kind = 'DELIVER') AS listed
                              WHERE ended_at IS NOT NULL GROUP BY dataset))
                          AND (NOT :deliveries OR kind = 'DELIVER')
                          AND (:after::text IS NULL OR position < (SELECT position FROM runs WHERE run_id = :after))
                        ORDER BY position DESC LIMIT :limit
                        """)
                .bind("dataset", dataset)
                .bind("latest", latest)
                .bind("deliveries", deliveries)
                .bind("after", afterRunId)
                .bind("limit", limit + 1)
                .map((row, context) -> run(row))
                .list());
        return Page.of(runs, limit, Run::runId);
    }

    /** Oldest first. */
    List<Start> unfinished() {
        return jdbi.withHandle(handle -> handle.select("SELECT * FROM runs WHERE ended_at IS NULL ORDER BY position")
                .map((row, context) -> new Start(
                        row.getString("run_id"),
                        Run.Kind.valueOf(row.getString("kind")),
                        row.getString("request"),
                        row.getString("dataset"),
                        row.getObject("batch_id", Long.class)))
                .list());
    }

    /** For a run whose workflow ended without saying so. */
    void abandon(String runId, Outcome outcome) {
        jdbi.useHandle(handle -> handle.execute(
                "UPDATE runs SET outcome = ?::json, ended_at = ? WHERE run_id = ? AND ended_at IS NULL",
                RunFormats.OUTCOME.write(outcome),
                clock.instant(),
                runId));
    }

    private Run run(ResultSet row) throws SQLException {
        Outcome outcome = RunFormats.OUTCOME.read(row.getString("outcome"));
        String runId = row.getString("run_id");
        String traceId = row.getString("trace_id");
        Instant startedAt = row.getTimestamp("started_at").toInstant();
        Instant endedAt = Optional.ofNullable(row.getTimestamp("ended_at"))
                .map(Timestamp::toInstant)
                .orElse(null);
        Run.Kind kind = Run.Kind.valueOf(row.getString("kind"));
        return new Run(
                runId,
                kind,
                outcome.status(),
                outcome.step(),
                row.getString("dataset"),
                row.getObject("batch_id", Long.class),
                kind == Run.Kind.DELIVER
                        ? Json.read(row.getString("request"), DeliverRequest.class)
                                .shown()
                        : null,
                traceId,
                jaeger.filter(url -> traceId != null)
                        .map(url -> url.toString().replaceFirst("/+$", "") + "/trace/" + traceId)
                        .orElse(null),
                workflowPages.map(pages -> pages + ApiClient.escape(runId)).orElse(null),
                startedAt,
                endedAt,
                StepTimes.of(row.getString("steps"), startedAt, endedAt),
                outcome.bronze(),
                outcome.verdicts(),
                outcome.rebuilt(),
                outcome.models(),
                outcome.release(),
                outcome.notified(),
                outcome.pulled(),
                outcome.tidied(),
                outcome.error());
    }
}
