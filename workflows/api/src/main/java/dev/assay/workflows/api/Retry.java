package dev.assay.workflows.api;

import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.RetryRequest;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Judges a blocked batch again under the current contract, or finishes a run that broke off. */
@WorkflowInterface
public interface Retry {
    @WorkflowMethod
    Outcome run(RetryRequest request);
}
