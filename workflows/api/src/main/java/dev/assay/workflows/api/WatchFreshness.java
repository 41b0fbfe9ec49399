package dev.assay.workflows.api;

import dev.assay.core.TableName;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;

/** Wakes when a promise of freshness falls due, so that silence is noticed. The registry has the state; this keeps the time. */
@WorkflowInterface
public interface WatchFreshness {
    String WORKFLOW_ID = "freshness-watch";

    @WorkflowMethod
    void run();

    /** These tables, or what is promised of them, may have changed. */
    @SignalMethod
    void lookAt(List<TableName> tables);
}
