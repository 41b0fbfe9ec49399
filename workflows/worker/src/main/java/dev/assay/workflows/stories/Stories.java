package dev.assay.workflows.stories;

import dev.assay.kit.temporal.TaskQueue;
import dev.assay.workflows.runs.Journal;
import io.temporal.common.converter.DataConverterException;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkflowImplementationOptions;
import jakarta.inject.Singleton;

/** The workflows that this worker runs. */
@Singleton
public class Stories implements TaskQueue {
    /** Temporal would take an input that cannot be read for a bug, and try it for ever. */
    private static final WorkflowImplementationOptions FAILING_ON_BAD_INPUT = WorkflowImplementationOptions.newBuilder()
            .setFailWorkflowExceptionTypes(DataConverterException.class)
            .build();

    private final Journal journal;

    Stories(Journal journal) {
        this.journal = journal;
    }

    @Override
    public void register(Worker worker) {
        worker.registerWorkflowImplementationTypes(
                FAILING_ON_BAD_INPUT,
                PromoteStory.class,
                PullStory.class,
                RefreshStory.class,
                PurgeStory.class,
                DeprecationStory.class);
        worker.registerWorkflowImplementationTypes(
                FAILING_ON_BAD_INPUT,
                RetryStory.class,
                EraseStory.class,
                MaintainStory.class,
                RollbackStory.class,
                ReworkStories.RevertStory.class,
                ReworkStories.ReplayStory.class,
                ReworkStories.RebuildStory.class);
        worker.registerActivitiesImplementations(journal);
        worker.registerWorkflowImplementationTypes(FreshnessStory.class);
    }
}
