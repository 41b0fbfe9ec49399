package dev.assay.workflows.api;

import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.RollbackRequest;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Takes a model's table back to an earlier version, and brings its copy and the models downstream in line with it. */
@WorkflowInterface
public interface Rollback {
    @WorkflowMethod
    Outcome run(RollbackRequest request);
}
