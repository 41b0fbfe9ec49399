package dev.assay.workflows.api;

import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.RevertRequest;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Takes a batch out of silver and the models downstream. Bronze keeps it. */
@WorkflowInterface
public interface Revert {
    @WorkflowMethod
    Outcome run(RevertRequest request);
}
