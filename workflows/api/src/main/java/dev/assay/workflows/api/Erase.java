package dev.assay.workflows.api;

import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.runs.Outcome;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Removes a person from every table, version and file. Running it again finishes what an earlier run left. */
@WorkflowInterface
public interface Erase {
    @WorkflowMethod
    Outcome run(EraseRequest request);
}
