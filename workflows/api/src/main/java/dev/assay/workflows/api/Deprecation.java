package dev.assay.workflows.api;

import dev.assay.api.registry.DatasetMajor;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Sees a deprecated major through its notice period. The dates are the registry's; this keeps the time. */
@WorkflowInterface
public interface Deprecation {
    @WorkflowMethod
    void run(DatasetMajor major);

    /** The registry has changed in a way that may bear on this major. */
    @SignalMethod
    void lookAgain();

    static String workflowId(DatasetMajor major) {
        return "deprecation-" + major;
    }
}
