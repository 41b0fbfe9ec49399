package dev.assay.workflows.api;

import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.RefreshRequest;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Brings tables under their current contracts and SQL. */
@WorkflowInterface
public interface Refresh {
    @WorkflowMethod
    Outcome run(RefreshRequest request);
}
