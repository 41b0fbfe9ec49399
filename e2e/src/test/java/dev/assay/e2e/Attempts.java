package dev.assay.e2e;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.PendingActivityState;
import io.temporal.api.failure.v1.ApplicationFailureInfo;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.workflow.v1.PendingActivityInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedByIdRequest;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.util.List;
import java.util.Optional;

/** Asks Temporal which process is at which step of a run. */
final class Attempts implements AutoCloseable {
    private final WorkflowServiceStubs temporal;

    record Attempt(String runId, String activityId, int number, long pid) {}

    Attempts(Stack stack) {
        temporal = WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                .setTarget(stack.url("temporal").replace("grpc://", ""))
                .build());
    }

    List<Attempt> underWay(String runId) {
        return pendingSteps(runId).stream()
                .filter(activity -> activity.getState() == PendingActivityState.PENDING_ACTIVITY_STATE_STARTED)
                .map(activity -> new Attempt(
                        runId,
                        activity.getActivityId(),
                        activity.getAttempt(),
                        Long.parseLong(activity.getLastWorkerIdentity().split("@")[0])))
                .toList();
    }

    /** Whether a later attempt at the same step has begun, or has already finished it. */
    boolean isOverlapped(Attempt attempt) {
        Optional<PendingActivityInfo> step = describe(attempt.runId()).getPendingActivitiesList().stream()
                .filter(activity -> activity.getActivityId().equals(attempt.activityId()))
                .findFirst();
        return step.isEmpty()
                || (step.get().getAttempt() > attempt.number()
                        && step.get().getState() == PendingActivityState.PENDING_ACTIVITY_STATE_STARTED);
    }

    /** Spares the wait for a killed process's heartbeats to be missed. */
    void giveUpOn(long pid, String runId) {
        underWay(runId).stream()
                .filter(attempt -> attempt.pid() == pid)
                .forEach(attempt -> temporal.blockingStub()
                        .respondActivityTaskFailedById(RespondActivityTaskFailedByIdRequest.newBuilder()
                                .setNamespace("default")
                                .setWorkflowId(runId)
                                .setActivityId(attempt.activityId())
                                .setFailure(Failure.newBuilder()
                                        .setMessage("killed")
                                        .setApplicationFailureInfo(ApplicationFailureInfo.newBuilder()
                                                .setType("killed")))
                                .build()));
    }

    /** A run is on record before Temporal hears of it. */
    private List<PendingActivityInfo> pendingSteps(String runId) {
        try {
            return describe(runId).getPendingActivitiesList();
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() != Status.Code.NOT_FOUND) {
                throw e;
            }
            return List.of();
        }
    }

    private DescribeWorkflowExecutionResponse describe(String runId) {
        return temporal.blockingStub()
                .withWaitForReady()
                .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                        .setNamespace("default")
                        .setExecution(WorkflowExecution.newBuilder().setWorkflowId(runId))
                        .build());
    }

    @Override
    public void close() {
        temporal.shutdownNow();
    }
}
