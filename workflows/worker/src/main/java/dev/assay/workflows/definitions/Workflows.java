package dev.assay.workflows.definitions;

import dev.assay.kit.temporal.TaskQueue;
import dev.assay.workflows.api.FreshnessMeter;
import dev.assay.workflows.runs.Journal;
import io.temporal.common.converter.DataConverterException;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkflowImplementationOptions;
import jakarta.inject.Singleton;

/** The workflows that this worker runs. */
@Singleton
public class Workflows implements TaskQueue {
    /** Temporal would take an input that cannot be read for a bug, and try it for ever. */
    private static final WorkflowImplementationOptions FAILING_ON_BAD_INPUT = WorkflowImplementationOptions.newBuilder()
            .setFailWorkflowExceptionTypes(DataConverterException.class)
            .build();

    private final Journal journal;
    private final FreshnessMeter meter;

    Workflows(Journal journal, FreshnessMeter meter) {
        this.journal = journal;
        this.meter = meter;
    }

    @Override
    public void register(Worker worker) {
        worker.registerWorkflowImplementationTypes(
                FAILING_ON_BAD_INPUT,
                PromoteWorkflow.class,
                DeliverWorkflow.class,
                PullWorkflow.class,
                RefreshWorkflow.class,
                PurgeWorkflow.class,
                DeprecationWorkflow.class);
        worker.registerWorkflowImplementationTypes(
                FAILING_ON_BAD_INPUT,
                RetryWorkflow.class,
                EraseWorkflow.class,
                MaintainWorkflow.class,
                RollbackWorkflow.class,
                ReworkWorkflows.RevertWorkflow.class,
                ReworkWorkflows.ReplayWorkflow.class,
                ReworkWorkflows.RebuildWorkflow.class);
        worker.registerActivitiesImplementations(journal, meter);
        worker.registerWorkflowImplementationTypes(FreshnessWorkflow.class);
    }
}
