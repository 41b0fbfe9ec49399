package dev.assay.cli.project;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.Plan;
import dev.assay.api.runs.Run;
import dev.assay.cli.runs.RunWatch;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an apply did.
 *
 * @param run the one that brought the tables under the project
 * @param earlySeedRun of the seeds that were loaded before the project was registered
 * @param seedRun of those that were loaded after it
 */
public record Applied(
        @JsonUnwrapped Plan plan,
        @Nullable Run run,
        List<SeedPlan.Step> seeds,
        @Nullable Run earlySeedRun,
        @Nullable Run seedRun) {
    /** The run that left a table behind, unless a later one has taken that table up again. */
    public Optional<Run> stoppedRun() {
        List<Run> runs =
                Stream.of(earlySeedRun, run, seedRun).filter(Objects::nonNull).toList();
        return IntStream.range(0, runs.size())
                .filter(index -> RunWatch.exitStatus(runs.get(index)) != 0)
                .filter(index -> !isOvertaken(runs.get(index), runs.subList(index + 1, runs.size())))
                .mapToObj(runs::get)
                .reduce((earlier, later) -> later);
    }

    private static boolean isOvertaken(Run run, List<Run> later) {
        List<TableName> stopped = Stream.of(
                        run.verdicts().stream().filter(Verdict::blocked).map(Verdict::table),
                        run.rebuilt().stream().filter(Rebuilt::blocked).map(Rebuilt::table),
                        run.models().stream()
                                .filter(model -> model.status().stopsDownstream())
                                .map(ModelOutcome::table))
                .flatMap(tables -> tables)
                .toList();
        List<TableName> judgedAgain = later.stream()
                .flatMap(each -> Stream.concat(
                        each.verdicts().stream().map(Verdict::table),
                        each.models().stream().map(ModelOutcome::table)))
                .toList();
        return !stopped.isEmpty() && judgedAgain.containsAll(stopped);
    }
}
