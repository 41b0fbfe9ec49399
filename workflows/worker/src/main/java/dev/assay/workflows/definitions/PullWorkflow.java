package dev.assay.workflows.definitions;

import dev.assay.api.Problem;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.PullRequest;
import dev.assay.api.runs.Pulled;
import dev.assay.api.runs.Range;
import dev.assay.api.runs.RetryRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.sources.Place;
import dev.assay.api.sources.Source;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.core.Service;
import dev.assay.workflows.api.BlockedBatchActivities;
import dev.assay.workflows.api.BlockedBatchActivities.Blocked;
import dev.assay.workflows.api.Deliver;
import dev.assay.workflows.api.Promote;
import dev.assay.workflows.api.Pull;
import dev.assay.workflows.api.Retry;
import dev.assay.workflows.api.SourceActivities;
import dev.assay.workflows.api.SourceActivities.Fetched;
import dev.assay.workflows.api.SourceRegistryActivities;
import dev.assay.workflows.runs.RunIds;
import io.temporal.api.enums.v1.ParentClosePolicy;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.ChildWorkflowFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public final class PullWorkflow implements Pull {
    /** Keeps a run's history small, and lets it end although its source never runs dry. */
    private static final int MOST_FETCHES = 20;

    private static final int MOST_RETRIES = 200;
    private static final int MOST_NAMED = 10;
    private static final Duration SECOND_TRY_AFTER = Duration.ofSeconds(2);

    private final SourceActivities ingest = Services.stub(SourceActivities.class, Service.INGEST);
    private final SourceRegistryActivities registry = Services.stub(SourceRegistryActivities.class, Service.CONTRACT);
    private final BlockedBatchActivities silver = Services.stub(BlockedBatchActivities.class, Service.SILVER);
    private final Set<Object> tried = new HashSet<>();
    private final List<String> runs = new ArrayList<>();
    private final List<Run.Status> ends = new ArrayList<>();
    private final List<Problem> problems = new ArrayList<>();

    @Override
    public Outcome run(PullRequest request) {
        Source source;
        try {
            source = registry.sourceToPull(request);
        } catch (ActivityFailure refusal) {
            return new Progress(Run.Kind.PULL, request, null, null).finish(() -> {
                throw refusal;
            });
        }
        Progress progress = new Progress(Run.Kind.PULL, request, source.dataset(), null);
        return progress.finish(() -> pull(source, request.backfill(), progress));
    }

    private Run.Status pull(Source source, @Nullable Range backfill, Progress progress) {
        List<String> stillBlocked = source.place() instanceof Place.Postgres
                        && Workflow.getVersion("blocked-batches", Workflow.DEFAULT_VERSION, 1) == 1
                ? retryBlocked(source, progress)
                : List.of();
        boolean more = true;
        for (int fetches = 1; more; fetches++) {
            Fetched fetched = fetch(source, backfill);
            if (backfill == null) {
                // A loss is no outage: the failure of this run tells of it.
                registry.reportFetch(
                        source.name(),
                        progress.runId(),
                        fetched.failedWith(ErrorCode.RECORDS_LOST) ? null : fetched.trouble(),
                        fetched.datasets());
            }
            Optional.ofNullable(fetched.trouble()).ifPresent(problems::add);
            more = fetched.more() && fetched.trouble() == null && fetches < MOST_FETCHES;
            List<String> notes = new ArrayList<>(stillBlocked);
            notes.addAll(fetched.notes());
            if (fetched.more() && !more) {
                notes.add("There is more, which the next run takes.");
            }
            progress.pulled(new Pulled(source.name(), List.copyOf(runs), notes));
            for (PromoteRequest batch : fetched.unpromoted()) {
                if (tried.add(batch)) {
                    promote(batch, nextRun(source, notes, progress));
                }
            }
            for (DeliverRequest delivery : fetched.deliveries()) {
                if (source.place() instanceof Place.Changes) {
                    if (!deliverInTurn(delivery.ofChanges(), source, notes, progress)) {
                        more = false;
                        break;
                    }
                } else if (tried.add(delivery)) {
                    deliver(delivery, nextRun(source, notes, progress));
                }
            }
        }
        if (!problems.isEmpty()) {
            throw new Progress.Stop(problems.get(0));
        }
        return Stream.of(Run.Status.BLOCKED, Run.Status.PUBLISHED)
                .filter(ends::contains)
                .findFirst()
                .orElse(Run.Status.ALREADY_LOADED);
    }

    /**
     * Nobody can send a database's batch again, and the cursor has moved past it. So one that is blocked is judged again
     * under each new version of the contract, and until then every run says that it is missing.
     */
    private List<String> retryBlocked(Source source, Progress progress) {
        List<Blocked> blocked = silver.blockedBatches(source.onlyDataset());
        Set<Long> needed = new HashSet<>(
                blocked.isEmpty()
                        ? List.of()
                        : ingest.stillNeeded(
                                source, blocked.stream().map(Blocked::batchId).toList()));
        List<String> notes = new ArrayList<>();
        for (Blocked batch : blocked) {
            if (!needed.remove(batch.batchId())) {
                continue;
            }
            if (batch.outdated() && runs.size() < MOST_RETRIES) {
                String runId = nextRun(source, List.of(), progress);
                follow(
                        runId,
                        () -> child(Retry.class, runId)
                                .run(new RetryRequest(source.onlyDataset(), batch.batchId(), null)));
            } else if (notes.size() < MOST_NAMED) {
                notes.add("Batch " + batch.batchId() + " is still blocked, so its rows are not in silver: assay runs "
                        + batch.runId());
            }
        }
        return notes;
    }

    /** One dropped connection is no outage. */
    private Fetched fetch(Source source, @Nullable Range backfill) {
        Fetched first = ingest.fetchSource(source, backfill);
        if (!first.failedWith(ErrorCode.SOURCE_UNREACHABLE)) {
            return first;
        }
        Workflow.sleep(SECOND_TRY_AFTER);
        return ingest.fetchSource(source, backfill);
    }

    /** A batch that is not settled comes back with the next run. */
    private void promote(PromoteRequest batch, String runId) {
        if (follow(runId, () -> child(Promote.class, runId).run(batch))) {
            ingest.settleBatch(batch);
        }
    }

    private void deliver(DeliverRequest delivery, String runId) {
        if (follow(runId, () -> child(Deliver.class, runId).run(delivery))) {
            ingest.settleDelivery(delivery.delivery());
        }
    }

    /**
     * Whether the next may follow. Changes that went past a blocked delivery would show a state that the database never had, so
     * they wait until it is accepted, mended or overtaken by a new copy.
     */
    private boolean deliverInTurn(DeliverRequest delivery, Source source, List<String> notes, Progress progress) {
        Blocked blocked = silver.blockedInDelivery(delivery.delivery());
        if (blocked == null || blocked.outdated()) {
            DeliverRequest request = blocked == null ? delivery : delivery.retried(null);
            String runId = nextRun(source, notes, progress);
            int before = problems.size();
            boolean ended = follow(runId, () -> child(Deliver.class, runId).run(request));
            boolean failed = problems.size() > before;
            // A model that fails has no bearing on silver's order.
            if (!ended || (failed && !problems.get(before).code().equals(ErrorCode.MODEL_FAILED.name()))) {
                return false;
            }
            blocked = failed || ends.get(ends.size() - 1) == Run.Status.BLOCKED
                    ? silver.blockedInDelivery(delivery.delivery())
                    : null;
        }
        if (blocked == null) {
            ingest.settleDelivery(delivery.delivery());
            return true;
        }
        ends.add(Run.Status.BLOCKED);
        notes.add(
                "Delivery %s is blocked, and later changes wait behind it: `assay runs %s` says why, and how to go on. If the database has been mended since, `assay source recopy %s` passes over it."
                        .formatted(delivery.delivery(), blocked.runId(), source.name()));
        progress.pulled(new Pulled(source.name(), List.copyOf(runs), notes));
        return false;
    }

    /** Puts the id of a child on record before it starts. */
    private String nextRun(Source source, List<String> notes, Progress progress) {
        String runId = RunIds.next(Workflow.newRandom());
        runs.add(runId);
        progress.pulled(new Pulled(source.name(), List.copyOf(runs), notes));
        progress.save();
        return runId;
    }

    private static <T> T child(Class<T> workflow, String runId) {
        return Workflow.newChildWorkflowStub(
                workflow,
                ChildWorkflowOptions.newBuilder()
                        .setWorkflowId(runId)
                        .setParentClosePolicy(ParentClosePolicy.PARENT_CLOSE_POLICY_ABANDON)
                        .build());
    }

    /** Whether the run came to an end that another would not change. */
    private boolean follow(String runId, Supplier<Outcome> run) {
        try {
            ends.add(run.get().status());
            return true;
        } catch (ChildWorkflowFailure failure) {
            CancellationScope.throwCanceled();
            Problem problem = failure.getCause() instanceof ApplicationFailure cause
                    ? Progress.problemOf(cause)
                    : Problem.of(
                            ErrorCode.INTERRUPTED,
                            "Run " + runId + " was ended in Temporal. The source's next run promotes its batch.");
            ErrorCode code = problem.toException().code();
            problems.add(problem);
            if (code.fault() == Fault.TRANSIENT && code != ErrorCode.CANCELLED) {
                throw new Progress.Stop(problems.get(0));
            }
            return code.fault() != Fault.INTERNAL;
        }
    }
}
