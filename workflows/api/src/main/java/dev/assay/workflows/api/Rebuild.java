package dev.assay.workflows.api;

import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.ReworkRequest;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Builds a dataset's silver tables again from its accepted batches in bronze. */
@WorkflowInterface
public interface Rebuild {
    @WorkflowMethod
    Outcome run(ReworkRequest request);
}
