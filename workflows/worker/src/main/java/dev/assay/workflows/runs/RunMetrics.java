package dev.assay.workflows.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/** What a run adds to the metrics. It is counted at its end, so an activity that ran twice counts once. */
record RunMetrics(MeterRegistry meters) {
    private static final Duration[] BUCKETS = LongStream.of(1, 3, 10, 30, 100, 300, 1000, 3000)
            .mapToObj(Duration::ofSeconds)
            .toArray(Duration[]::new);

    void count(Run run) {
        // A delivery counts for each of its datasets, so that an alert on one of them sees it.
        (run.datasets().isEmpty() ? List.of("") : run.datasets()).forEach(dataset -> countFor(dataset, run));
        // A repeated load shows the verdicts of the run that gave them.
        run.verdicts().stream()
                .filter(verdict -> run.runId().equals(verdict.runId()))
                // A revert's verdict repeats the counts that the batch had.
                .filter(verdict -> verdict.status() == Verdict.Status.PUBLISHED || verdict.blocked())
                .forEach(this::countRows);
        run.models()
                .forEach(model -> meters.counter(
                                "assay.model.builds",
                                Tags.of(
                                        "table",
                                        model.table().toString(),
                                        "status",
                                        model.status().label()))
                        .increment());
    }

    private void countFor(String dataset, Run run) {
        Tags tags = Tags.of("dataset", dataset, "kind", run.kind().label());
        // Prometheus sees no increase in a counter's first sample, so the rare ones start at zero.
        List.of(Run.Status.BLOCKED, Run.Status.FAILED)
                .forEach(status -> meters.counter("assay.runs", tags.and("status", status.label())));
        meters.counter("assay.runs", tags.and("status", run.status().label())).increment();
        run.steps().forEach(step -> time(step, tags));
    }

    private void countRows(Verdict verdict) {
        Json.MAPPER.<JsonNode>valueToTree(verdict.rows()).forEachEntry((outcome, rows) -> {
            if (!outcome.equals("read")) {
                meters.counter("assay.rows", Tags.of("table", verdict.table().toString(), "outcome", outcome))
                        .increment(rows.asDouble());
            }
        });
    }

    private void time(Run.StepTime step, Tags tags) {
        Timer.builder("assay.layer")
                .tags(tags.and("layer", step.step().label()))
                .serviceLevelObjectives(BUCKETS)
                .register(meters)
                .record(Duration.between(step.beganAt(), Objects.requireNonNull(step.endedAt())));
    }
}
