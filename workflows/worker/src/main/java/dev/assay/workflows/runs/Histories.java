package dev.assay.workflows.runs;

import dev.assay.kit.temporal.TemporalConnection;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.workflowservice.v1.DeleteWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import jakarta.inject.Singleton;

/** What Temporal keeps of the runs that have ended. */
@Singleton
public class Histories {
    private final TemporalConnection temporal;

    Histories(TemporalConnection temporal) {
        this.temporal = temporal;
    }

    /** Temporal does it in its own time. One that it has forgotten is passed over. */
    void delete(String runId) {
        WorkflowClient client = temporal.client();
        try {
            client.getWorkflowServiceStubs()
                    .blockingStub()
                    .deleteWorkflowExecution(DeleteWorkflowExecutionRequest.newBuilder()
                            .setNamespace(client.getOptions().getNamespace())
                            .setWorkflowExecution(WorkflowExecution.newBuilder().setWorkflowId(runId))
                            .build());
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() != Status.Code.NOT_FOUND) {
                throw e;
            }
        }
    }
}
