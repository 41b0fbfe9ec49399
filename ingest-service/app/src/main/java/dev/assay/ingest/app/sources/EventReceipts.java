package dev.assay.ingest.app.sources;

import dev.assay.api.Problem;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.sources.EventReceipt;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Finds what silver made of a batch of events. Its receipts are of the whole batch, and {@link EventReceipt#part} gives a
 * request its own. Nothing here throws: an error would have the producer send again what is stored.
 */
@Singleton
public class EventReceipts {
    static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

    private static final Logger LOG = Logger.getLogger(EventReceipts.class);

    private final EventRuns runs;
    private final ApiClient services;
    private final Clock clock;

    EventReceipts(EventRuns runs, ApiClient services, Clock clock) {
        this.runs = runs;
        this.services = services;
        this.clock = clock;
    }

    EventReceipt start(PromoteRequest batch) {
        return orUnjudged(batch, () -> unjudged(batch, runs.start(batch), null));
    }

    /** Lands an open batch, and starts its run. */
    EventReceipt land(PromoteRequest batch) {
        return orUnjudged(batch, () -> unjudged(batch, runs.land(batch), null));
    }

    EventReceipt await(EventReceipt started, Duration limit) {
        PromoteRequest batch = new PromoteRequest(started.dataset(), started.batchId());
        String runId = started.runId();
        return runId == null ? started : orUnjudged(batch, () -> judged(batch, runId, limit));
    }

    static EventReceipt unjudged(PromoteRequest batch, @Nullable Run run, @Nullable Problem error) {
        return new EventReceipt(
                batch.dataset(),
                batch.batchId(),
                run == null ? null : run.runId(),
                run == null ? Run.Status.RUNNING : run.status(),
                0,
                List.of(),
                null,
                error);
    }

    private static EventReceipt orUnjudged(PromoteRequest batch, Supplier<EventReceipt> step) {
        try {
            return step.get();
        } catch (AssayException e) {
            return unjudged(batch, null, Problem.of(e.code(), e.getMessage()));
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.errorf(e, "The events of %s are stored, and wait for their run", batch);
            return unjudged(batch, null, Problem.of(ErrorCode.INTERNAL, "ingest-service failed; its log has more."));
        }
    }

    /** It waits for the verdicts, and not for the models that follow. */
    private EventReceipt judged(PromoteRequest batch, String runId, Duration limit) {
        Instant deadline = clock.instant().plus(limit);
        Run run = services.runs().get(runId);
        while (run.verdicts().isEmpty()
                && run.endedAt() == null
                && clock.instant().isBefore(deadline)) {
            run = services.runs().await(run.runId(), 1);
        }
        List<Verdict> verdicts = run.verdicts();
        if (verdicts.isEmpty()) {
            return unjudged(batch, run, run.error());
        }
        Optional<String> blocked =
                verdicts.stream().filter(Verdict::blocked).findFirst().map(Verdict::blockedBecause);
        boolean news = verdicts.stream().map(Verdict::runId).anyMatch(runId::equals);
        return new EventReceipt(
                batch.dataset(),
                batch.batchId(),
                run.runId(),
                blocked.isPresent() ? Run.Status.BLOCKED : news ? Run.Status.PUBLISHED : Run.Status.ALREADY_LOADED,
                0,
                verdicts.stream()
                        .filter(verdict -> verdict.rows().rejected() > 0)
                        .flatMap(this::rejected)
                        .toList(),
                blocked.orElse(null),
                null);
    }

    private Stream<EventReceipt.Rejected> rejected(Verdict verdict) {
        return services
                .silver()
                .reasons(new DatasetMajor(verdict.dataset(), verdict.major()), verdict.batchId())
                .stream()
                .map(row -> new EventReceipt.Rejected(row.row(), verdict.major(), row.reasons()));
    }
}
