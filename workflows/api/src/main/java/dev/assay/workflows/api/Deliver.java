package dev.assay.workflows.api;

import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.Outcome;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Takes a landed delivery to silver, whole or not at all, and on to the models. Running it again changes nothing. */
@WorkflowInterface
public interface Deliver {
    @WorkflowMethod
    Outcome run(DeliverRequest request);
}
