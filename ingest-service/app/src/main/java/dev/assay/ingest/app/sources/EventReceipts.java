package dev.assay.ingest.app.sources;

import dev.assay.api.Problem;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.sources.EventReceipt;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what silver made of a batch of events. An event's row in the batch is its place in the request. */
record EventReceipts(EventRuns runs, ApiClient services, Clock clock) {
    /** Neither this nor the wait throws: an error would have the producer send again what is stored. */
    EventReceipt start(PromoteRequest batch, long stored) {
        try {
            return unjudged(batch, runs.start(batch), stored, null);
        } catch (AssayException e) {
            return unjudged(batch, null, stored, Problem.of(e.code(), e.getMessage()));
        }
    }

    EventReceipt await(EventReceipt started, Duration limit) {
        PromoteRequest batch = new PromoteRequest(started.dataset(), started.batchId());
        String runId = started.runId();
        try {
            return runId == null ? started : judged(batch, runId, started.stored(), limit);
        } catch (AssayException e) {
            return unjudged(batch, null, started.stored(), Problem.of(e.code(), e.getMessage()));
        }
    }

    private static EventReceipt unjudged(
            PromoteRequest batch, @Nullable Run run, long stored, @Nullable Problem error) {
        return new EventReceipt(
                batch.dataset(),
                batch.batchId(),
                run == null ? null : run.runId(),
                run == null ? Run.Status.RUNNING : run.status(),
                stored,
                List.of(),
                null,
                error);
    }

    /** It waits for the verdicts, and not for the models that follow. */
    private EventReceipt judged(PromoteRequest batch, String runId, long stored, Duration limit) {
        Instant deadline = clock.instant().plus(limit);
        Run run = services.runs().get(runId);
        while (run.verdicts().isEmpty()
                && run.endedAt() == null
                && clock.instant().isBefore(deadline)) {
            run = services.runs().await(run.runId(), 1);
        }
        List<Verdict> verdicts = run.verdicts();
        if (verdicts.isEmpty()) {
            return unjudged(batch, run, stored, run.error());
        }
        Optional<String> blocked =
                verdicts.stream().filter(Verdict::blocked).findFirst().map(Verdict::blockedBecause);
        boolean news = verdicts.stream().map(Verdict::runId).anyMatch(runId::equals);
        return new EventReceipt(
                batch.dataset(),
                batch.batchId(),
                run.runId(),
                blocked.isPresent() ? Run.Status.BLOCKED : news ? Run.Status.PUBLISHED : Run.Status.ALREADY_LOADED,
                stored,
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
