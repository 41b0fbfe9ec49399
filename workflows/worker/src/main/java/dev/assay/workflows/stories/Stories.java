package dev.assay.workflows.stories;

import dev.assay.kit.temporal.TaskQueue;
import dev.assay.workflows.runs.Journal;
import io.temporal.worker.Worker;
import jakarta.inject.Singleton;

/** The workflows that this worker runs. */
@Singleton
public class Stories implements TaskQueue {
    private final Journal journal;

    Stories(Journal journal) {
        this.journal = journal;
    }

    @Override
    public void register(Worker worker) {
        worker.registerWorkflowImplementationTypes(
                PromoteStory.class, RefreshStory.class, PurgeStory.class, DeprecationStory.class);
        worker.registerWorkflowImplementationTypes(
                RetryStory.class,
                ReworkStories.RevertStory.class,
                ReworkStories.ReplayStory.class,
                ReworkStories.RebuildStory.class);
        worker.registerActivitiesImplementations(journal);
    }
}
