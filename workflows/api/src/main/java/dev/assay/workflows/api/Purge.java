package dev.assay.workflows.api;

import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.PurgeRequest;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Deletes the data of removed datasets and models. */
@WorkflowInterface
public interface Purge {
    @WorkflowMethod
    Outcome run(PurgeRequest request);
}
