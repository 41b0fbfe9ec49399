package dev.assay.workflows.runs;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.Problem;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Run;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.kit.temporal.TemporalConnection;
import dev.assay.workflows.api.Deliver;
import dev.assay.workflows.api.Erase;
import dev.assay.workflows.api.Maintain;
import dev.assay.workflows.api.Promote;
import dev.assay.workflows.api.Pull;
import dev.assay.workflows.api.Purge;
import dev.assay.workflows.api.Rebuild;
import dev.assay.workflows.api.Refresh;
import dev.assay.workflows.api.Replay;
import dev.assay.workflows.api.Retry;
import dev.assay.workflows.api.Revert;
import dev.assay.workflows.api.Rollback;
import io.quarkus.scheduler.Scheduled;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowServiceException;
import io.temporal.client.WorkflowStub;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/**
 * Starts runs. A run is written down before Temporal hears of it, and one that Temporal does not know is started again:
 * that covers a crash between the two, and the embedded Temporal, which forgets everything when it stops.
 */
@Singleton
public class RunStarter {

    private final RunStore store;
    private final Histories histories;
    private final TemporalConnection temporal;
    private final SecureRandom random = new SecureRandom();

    RunStarter(RunStore store, TemporalConnection temporal, Histories histories) {
        this.histories = histories;
        this.store = store;
        this.temporal = temporal;
    }

    Run start(Run.Kind kind, Object request, @Nullable String dataset, @Nullable Long batchId) {
        return start(new Journal.Start(RunIds.next(random), kind, Json.write(request), dataset, batchId));
    }

    /** A request that is sent again with its key gives the run that it started before. */
    Run startOnce(@Nullable String key, Run.Kind kind, Object request) {
        return startOnce(key, kind, request, null, null);
    }

    Run startOnce(
            @Nullable String key, Run.Kind kind, Object request, @Nullable String dataset, @Nullable Long batchId) {
        if (key == null) {
            return start(kind, request, dataset, batchId);
        }
        String runId = RunIds.of(kind.label() + " " + key);
        return store.find(runId)
                .map(histories::shown)
                .orElseGet(() -> start(new Journal.Start(runId, kind, Json.write(request), dataset, batchId)));
    }

    private Run start(Journal.Start start) {
        store.recordStart(start);
        try {
            startWorkflow(start);
        } catch (WorkflowServiceException e) {
            throw new AssayException(
                    ErrorCode.UNREACHABLE,
                    "Temporal is out of reach; see `assay status`. Run " + start.runId()
                            + " is on record, and begins once it is back.",
                    e);
        }
        return store.get(start.runId());
    }

    void cancel(String runId) {
        try {
            temporal.client().newUntypedWorkflowStub(runId).cancel();
        } catch (WorkflowNotFoundException e) {
            // It has just ended, or Temporal has yet to hear of it.
            store.abandon(
                    runId,
                    Outcome.NOT_BEGUN.failed(Problem.of(ErrorCode.CANCELLED, "It was cancelled before it began.")));
        } catch (WorkflowServiceException e) {
            throw new AssayException(ErrorCode.UNREACHABLE, "Temporal is out of reach; see `assay status`.", e);
        }
    }

    @Scheduled(identity = "Resuming runs", every = "15s", concurrentExecution = SKIP)
    void resumeAll() {
        store.unfinished().forEach(this::resume);
    }

    private void resume(Journal.Start start) {
        if (startWorkflow(start)) {
            return;
        }
        WorkflowStub workflow = temporal.client().newUntypedWorkflowStub(start.runId());
        WorkflowExecutionStatus status = workflow.describe().getStatus();
        if (status != WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING) {
            store.abandon(
                    start.runId(),
                    Outcome.NOT_BEGUN.failed(
                            Problem.of(
                                    ErrorCode.INTERRUPTED,
                                    "Its workflow was ended in Temporal. Repeat the command; what was done is not done twice.")));
        }
    }

    /** False if Temporal has it already. */
    private boolean startWorkflow(Journal.Start start) {
        Class<?> type = switch (start.kind()) {
            case PROMOTE -> Promote.class;
            case DELIVER -> Deliver.class;
            case PULL -> Pull.class;
            case RETRY -> Retry.class;
            case REVERT -> Revert.class;
            case REPLAY -> Replay.class;
            case REBUILD -> Rebuild.class;
            case REFRESH -> Refresh.class;
            case ROLLBACK -> Rollback.class;
            case ERASE -> Erase.class;
            case MAINTAIN -> Maintain.class;
            case PURGE -> Purge.class;
        };
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId(start.runId())
                .setTaskQueue(Service.WORKFLOWS.taskQueue())
                .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
                .build();
        try {
            temporal.client()
                    .newUntypedWorkflowStub(type.getSimpleName(), options)
                    .start(Json.read(start.request(), JsonNode.class));
            return true;
        } catch (WorkflowExecutionAlreadyStarted e) {
            return false;
        }
    }
}
