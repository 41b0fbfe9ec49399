package dev.assay.workflows.api;

import dev.assay.api.maintenance.MaintainRequest;
import dev.assay.api.runs.Outcome;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Removes what has been kept for long enough, and files that no table names. */
@WorkflowInterface
public interface Maintain {
    @WorkflowMethod
    Outcome run(MaintainRequest request);
}
