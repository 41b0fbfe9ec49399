package dev.assay.workflows.runs;

import dev.assay.api.Problem;
import dev.assay.api.runs.Run;
import dev.assay.core.ErrorCode;
import dev.assay.kit.temporal.TemporalConnection;
import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.workflow.v1.PendingActivityInfo;
import io.temporal.api.workflowservice.v1.DeleteWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.client.WorkflowClient;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** What Temporal keeps of the runs. */
@Singleton
public class Histories {
    /** The record of runs can be read without Temporal, which must not hold it up. */
    private static final long PATIENCE_SECONDS = 2;

    private final Supplier<WorkflowClient> temporal;

    @Inject
    Histories(TemporalConnection temporal) {
        this(temporal::client);
    }

    Histories(Supplier<WorkflowClient> temporal) {
        this.temporal = temporal;
    }

    Run shown(Run run) {
        return shown(List.of(run)).get(0);
    }

    /** Each with the outage that it waits for, and with its link only if Temporal can show it. */
    List<Run> shown(List<Run> runs) {
        Deadline deadline = Deadline.after(PATIENCE_SECONDS, TimeUnit.SECONDS);
        return runs.stream().map(run -> shown(run, deadline)).toList();
    }

    private Run shown(Run run, Deadline deadline) {
        if (run.endedAt() != null && run.workflowUrl() == null) {
            return run;
        }
        Optional<DescribeWorkflowExecutionResponse> workflow = describe(run.runId(), deadline);
        return run.withHistory(
                workflow.isPresent(),
                workflow.flatMap(found -> outage(found, deadline)).orElse(null));
    }

    /** A source's run waits for what the runs of its batches wait for. */
    private Optional<Problem> outage(DescribeWorkflowExecutionResponse workflow, Deadline deadline) {
        return workflow.getPendingActivitiesList().stream()
                .map(PendingActivityInfo::getLastFailure)
                .flatMap(failure ->
                        ErrorCode.named(failure.getApplicationFailureInfo().getType())
                                .filter(ErrorCode::isOutage)
                                .map(code -> Problem.of(code, failure.getMessage()))
                                .stream())
                .findFirst()
                .or(() -> workflow.getPendingChildrenList().stream()
                        .flatMap(child -> describe(child.getWorkflowId(), deadline).stream())
                        .flatMap(child -> outage(child, deadline).stream())
                        .findFirst());
    }

    private Optional<DescribeWorkflowExecutionResponse> describe(String runId, Deadline deadline) {
        WorkflowClient client = temporal.get();
        try {
            return Optional.of(client.getWorkflowServiceStubs()
                    .blockingStub()
                    .withDeadline(deadline)
                    .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                            .setNamespace(client.getOptions().getNamespace())
                            .setExecution(WorkflowExecution.newBuilder().setWorkflowId(runId))
                            .build()));
        } catch (StatusRuntimeException forgottenOrAway) {
            return Optional.empty();
        }
    }

    /** Temporal does it in its own time. One that it has forgotten is passed over. */
    void delete(String runId) {
        WorkflowClient client = temporal.get();
        try {
            client.getWorkflowServiceStubs()
                    .blockingStub()
                    .deleteWorkflowExecution(DeleteWorkflowExecutionRequest.newBuilder()
                            .setNamespace(client.getOptions().getNamespace())
                            .setWorkflowExecution(WorkflowExecution.newBuilder().setWorkflowId(runId))
                            .build());
        } catch (StatusRuntimeException e) {
            // The in-process server cannot delete, and has its histories only in memory.
            if (e.getStatus().getCode() != Status.Code.NOT_FOUND
                    && e.getStatus().getCode() != Status.Code.UNIMPLEMENTED) {
                throw e;
            }
        }
    }
}
