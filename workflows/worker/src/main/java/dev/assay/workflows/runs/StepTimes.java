package dev.assay.workflows.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a run's steps from the times at which it first wrote each down. */
final class StepTimes {
    private StepTimes() {}

    /** @param recorded a JSON object of times by step; bronze needs none, since it begins with the run */
    static List<Run.StepTime> of(String recorded, Instant startedAt, @Nullable Instant endedAt) {
        JsonNode times = Json.read(recorded, JsonNode.class);
        Deque<Run.StepTime> steps = new ArrayDeque<>();
        Instant end = endedAt;
        for (Run.Step step : List.of(Run.Step.GOLD, Run.Step.SILVER)) {
            if (times.has(step.label())) {
                Instant began = Instant.parse(times.get(step.label()).asText());
                steps.addFirst(new Run.StepTime(step, began, end, null));
                end = began;
            }
        }
        steps.addFirst(new Run.StepTime(Run.Step.BRONZE, startedAt, end, null));
        return List.copyOf(steps);
    }
}
