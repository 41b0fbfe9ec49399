package dev.assay.workflows.runs;

import dev.assay.api.registry.Rename;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Run;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a workflow writes down how far it is. These are local activities, which cost no round trip to Temporal. */
@ActivityInterface
public interface Journal {
    /** Also for a workflow that was started through Temporal and not through the runs API. */
    void recordStart(Start start);

    void recordProgress(String runId, Outcome outcome);

    /** Takes the values that they quote out of these datasets' runs. */
    void forgetExamples(List<String> datasets);

    /** Puts the dataset's runs under its new name. */
    void renameRuns(Rename dataset);

    /** @param request the workflow's input, as JSON */
    record Start(
            String runId,
            Run.Kind kind,
            String request,
            @Nullable String dataset,
            @Nullable Long batchId) {}
}
