package dev.assay.workflows.api;

import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.ReworkRequest;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Checks the quarantined rows of accepted batches again, and admits those that now pass. */
@WorkflowInterface
public interface Replay {
    @WorkflowMethod
    Outcome run(ReworkRequest request);
}
