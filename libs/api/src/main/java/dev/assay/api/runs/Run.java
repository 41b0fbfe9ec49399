package dev.assay.api.runs;

import dev.assay.api.Problem;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.api.maintenance.Tidied;
import dev.assay.core.Labelled;
import dev.assay.core.Service;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One workflow, with its {@link Outcome} so far.
 *
 * @param runId also its workflow id in Temporal
 * @param delivery null unless its kind is deliver; it then has no one dataset
 * @param traceUrl null where no Jaeger is known
 * @param workflowUrl null where no UI of Temporal is known, and once Temporal has forgotten the run
 * @param steps those that it has begun, in order
 */
public record Run(
        String runId,
        Kind kind,
        Status status,
        Step step,
        @Nullable String dataset,
        @Nullable Long batchId,
        @Nullable Delivered delivery,
        @Nullable String traceId,
        @Nullable String traceUrl,
        @Nullable String workflowUrl,
        Instant startedAt,
        @Nullable Instant endedAt,
        List<StepTime> steps,
        @Nullable BronzeBatch bronze,
        List<Verdict> verdicts,
        List<Rebuilt> rebuilt,
        List<ModelOutcome> models,
        @Nullable String release,
        List<String> notified,
        @Nullable Pulled pulled,
        List<Tidied> tidied,
        @Nullable Problem error) {

    /**
     * @param endedAt null while it lasts
     * @param waitingFor the outage that its last attempt met, while it is being tried again
     */
    public record StepTime(
            Step step,
            Instant beganAt,
            @Nullable Instant endedAt,
            @Nullable Problem waitingFor) {}

    public Optional<Problem> waitingFor() {
        return steps.stream().map(StepTime::waitingFor).filter(Objects::nonNull).findFirst();
    }

    /** With what only Temporal knows of it. */
    public Run withHistory(boolean exists, @Nullable Problem waitingFor) {
        List<StepTime> shown = steps.stream()
                .map(each ->
                        each.endedAt() == null ? new StepTime(each.step(), each.beganAt(), null, waitingFor) : each)
                .toList();
        return new Run(
                runId,
                kind,
                status,
                step,
                dataset,
                batchId,
                delivery,
                traceId,
                traceUrl,
                exists ? workflowUrl : null,
                startedAt,
                endedAt,
                shown,
                bronze,
                verdicts,
                rebuilt,
                models,
                release,
                notified,
                pulled,
                tidied,
                error);
    }

    /** Those that it is listed under. */
    public List<String> datasets() {
        return delivery == null ? Stream.ofNullable(dataset).toList() : delivery.datasets();
    }

    /** Of every table that it judged. */
    public List<Check> checks() {
        return Stream.of(
                        verdicts.stream().map(Verdict::checks),
                        rebuilt.stream().map(Rebuilt::checks),
                        models.stream().map(ModelOutcome::checks),
                        tidied.stream()
                                .map(table -> Stream.ofNullable(table.remains()).toList()))
                .flatMap(lists -> lists.flatMap(List::stream))
                .toList();
    }

    public enum Kind implements Labelled {
        PROMOTE,
        DELIVER,
        PULL,
        RETRY,
        REVERT,
        REPLAY,
        REBUILD,
        REFRESH,
        ROLLBACK,
        PURGE,
        ERASE,
        MAINTAIN
    }

    public enum Status implements Labelled {
        RUNNING,
        PUBLISHED,
        ALREADY_LOADED,
        BLOCKED,
        FAILED
    }

    public enum Step implements Labelled {
        BRONZE(Service.INGEST),
        SILVER(Service.SILVER),
        GOLD(Service.GOLD);

        private final Service service;

        Step(Service service) {
            this.service = service;
        }

        public Service service() {
            return service;
        }
    }
}
