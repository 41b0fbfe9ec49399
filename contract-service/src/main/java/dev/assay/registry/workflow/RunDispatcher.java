package dev.assay.registry.workflow;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.runs.PurgeRequest;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.PendingRun;
import dev.assay.registry.store.RunOutbox;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jdbi.v3.core.Jdbi;

/**
 * Starts the runs of the outbox, and sees each purge through, however often it fails or is cancelled. It asks the workflows
 * service and not Temporal, which would skip the record that lets a run survive Temporal's loss of state.
 */
@Singleton
public class RunDispatcher {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
    /** The pause after a failed purge doubles up to this many times: to about an hour and a half. */
    private static final int DOUBLINGS = 10;

    private static final int WAIT_SECONDS = 20;

    private final RunOutbox outbox;
    private final ApiClient services;
    private final Clock clock;

    RunDispatcher(Jdbi jdbi, ApiClient services, Clock clock) {
        this.outbox = new RunOutbox(jdbi);
        this.services = services;
        this.clock = clock;
    }

    /** Gives the run that was started for it, now or before. */
    public Run start(PendingRun pending) {
        String key = pending.key() + "-" + pending.failures();
        return settle(
                pending,
                pending.kind() == Run.Kind.PURGE
                        ? services.runs().purge(Json.read(pending.request(), PurgeRequest.class), key)
                        : services.runs().refresh(Json.read(pending.request(), RefreshRequest.class), key));
    }

    /** Returns once none of these tables is still to be purged, and throws if that takes long or fails. */
    public void finishPurges(Predicate<TableName> tables) {
        for (PendingRun pending : outbox.all()) {
            pending.purges().stream().filter(tables).findFirst().ifPresent(table -> finish(pending, table));
        }
    }

    /** Waits for the rollouts that build a model of the edit's own, and says whether there was one. */
    public boolean finishRolloutsBefore(Edit edit) {
        List<PendingRun> earlier = RunOutbox.inTheWayOf(edit, outbox.all());
        for (PendingRun pending : earlier) {
            if (settle(pending, services.runs().await(start(pending).runId(), WAIT_SECONDS))
                            .status()
                    == Run.Status.RUNNING) {
                throw pending.rollout().orElseThrow().comesFirst();
            }
        }
        return !earlier.isEmpty();
    }

    @Scheduled(identity = "Starting runs", every = "5s", concurrentExecution = SKIP)
    void startDue() {
        outbox.dueAt(clock.instant()).forEach(this::start);
    }

    private void finish(PendingRun purge, TableName table) {
        Run run;
        try {
            run = settle(purge, services.runs().await(start(purge).runId(), WAIT_SECONDS));
        } catch (AssayException e) {
            throw new AssayException(
                    e.code(), "The purge of " + table + " comes first, so nothing was changed: " + e.getMessage(), e);
        }
        if (run.status() == Run.Status.RUNNING) {
            throw RunOutbox.stillPurging(table);
        }
        if (run.status() != Run.Status.PUBLISHED) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED,
                    "The purge of %s comes first, so nothing was changed. It failed; `assay runs %s` says why. Repeat the command to try it again."
                            .formatted(table, run.runId()));
        }
    }

    private Run settle(PendingRun pending, Run run) {
        boolean ended = run.status() != Run.Status.RUNNING;
        if (pending.kind() == Run.Kind.PURGE
                ? run.status() == Run.Status.PUBLISHED
                : ended || pending.rollout().isEmpty()) {
            outbox.remove(pending);
        } else if (ended) {
            Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(pending.failures(), DOUBLINGS));
            outbox.failed(pending, clock.instant().plus(pause));
        }
        return run;
    }
}
