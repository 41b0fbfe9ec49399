package dev.assay.workflows.api;

import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.PullRequest;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Lands what is new in a source, and has each batch promoted by a run of its own. */
@WorkflowInterface
public interface Pull {
    @WorkflowMethod
    Outcome run(PullRequest request);

    /** Its runs' ids are this and their time. */
    static String scheduleId(String source) {
        return "source-" + source;
    }
}
