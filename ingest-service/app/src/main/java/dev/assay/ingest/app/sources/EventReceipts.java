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
import dev.assay.ingest.app.landing.Admission;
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
    private final Admission admission;
    private final ApiClient services;
    private final Clock clock;

    EventReceipts(EventRuns runs, Admission admission, ApiClient services, Clock clock) {
        this.runs = runs;
        this.admission = admission;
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

    /** A repeat is told how its batch stands now. It has a run of its own only if the batch's ended without a verdict. */
    EventReceipt again(EventReceipt started, List<Integer> majors, Duration limit) {
        PromoteRequest batch = new PromoteRequest(started.dataset(), started.batchId());
        return orUnjudged(batch, () -> {
            List<Verdict> verdicts = services.silver().verdicts(batch.dataset(), batch.batchId(), majors);
            if (verdicts.size() == majors.size()) {
                return judged(batch, started.runId(), verdicts);
            }
            if (started.status() == Run.Status.RUNNING) {
                return await(started, limit);
            }
            Run another = admission.admit(batch.dataset(), () -> services.runs().promote(batch));
            return judged(batch, another.runId(), limit);
        });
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
        return run.verdicts().isEmpty() ? unjudged(batch, run, run.error()) : judged(batch, runId, run.verdicts());
    }

    private EventReceipt judged(PromoteRequest batch, @Nullable String runId, List<Verdict> verdicts) {
        Optional<String> blocked = verdicts.stream()
                .flatMap(verdict -> Stream.ofNullable(keptOut(verdict)))
                .findFirst();
        return new EventReceipt(
                batch.dataset(),
                batch.batchId(),
                runId,
                blocked.isPresent() ? Run.Status.BLOCKED : Run.Status.PUBLISHED,
                0,
                verdicts.stream()
                        .filter(verdict -> verdict.rows().rejected() > 0)
                        .flatMap(this::rejected)
                        .toList(),
                blocked.orElse(null),
                null);
    }

    private static @Nullable String keptOut(Verdict verdict) {
        return switch (verdict.status()) {
            case PUBLISHED, INHERITED, EXPIRED -> null;
            case BLOCKED -> verdict.blockedBecause();
            case REVERTED -> "the batch was reverted; with another key these events are new";
            case VOID -> "the batch was blocked, and has been given up or read again as another";
        };
    }

    private Stream<EventReceipt.Rejected> rejected(Verdict verdict) {
        return services
                .silver()
                .reasons(new DatasetMajor(verdict.dataset(), verdict.major()), verdict.batchId())
                .stream()
                .map(row -> new EventReceipt.Rejected(row.row(), verdict.major(), row.reasons()));
    }
}
