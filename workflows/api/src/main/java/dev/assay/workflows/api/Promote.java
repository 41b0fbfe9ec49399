package dev.assay.workflows.api;

import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.PromoteRequest;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Takes a landed batch through bronze and silver to the models downstream. Running it again changes nothing. */
@WorkflowInterface
public interface Promote {
    @WorkflowMethod
    Outcome run(PromoteRequest request);
}
