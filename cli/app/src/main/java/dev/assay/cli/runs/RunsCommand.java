package dev.assay.cli.runs;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.api.runs.Run;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.Terminal;
import dev.assay.cli.shell.TextTable;
import dev.assay.client.ApiClient;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "runs", description = "List the runs, newest first, or show one.")
public final class RunsCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "RUN", description = "A run's id.")
    @Nullable
    String runId;

    @Option(names = "--wait", description = "Wait for the run's end, and exit as `load` would.")
    boolean waitForEnd;

    @Option(names = "--dataset", paramLabel = "NAME", description = "List only this dataset's runs.")
    @Nullable
    String dataset;

    @Option(names = "--limit", paramLabel = "N", defaultValue = "20", description = "How many to list (20).")
    int limit;

    /** Prints the run, and returns the exit status that it calls for. */
    public static int report(Terminal terminal, Run run) {
        terminal.result(run, () -> RunText.of(run));
        return finish(terminal, run);
    }

    /** @param batches the runs that promoted what a source's run found */
    private record Pull(@JsonUnwrapped Run run, List<Run> batches) {}

    /** As {@link #report}. A source's run has no verdicts of its own, so those of its batches come first. */
    static int reportWithBatches(Terminal terminal, ApiClient api, Run run) {
        if (run.kind() != Run.Kind.PULL) {
            return report(terminal, run);
        }
        List<Run> batches = Stream.ofNullable(run.pulled())
                .flatMap(pulled -> pulled.runs().stream())
                .flatMap(runId -> api.runs().find(runId).stream())
                .toList();
        terminal.result(
                new Pull(run, batches),
                () -> Stream.concat(batches.stream(), Stream.of(run))
                        .flatMap(each -> RunText.of(each).stream())
                        .toList());
        batches.stream()
                .filter(batch -> batch.error() != null && !batch.error().equals(run.error()))
                .forEach(batch -> finish(terminal, batch));
        return finish(terminal, run);
    }

    /** Prints the run's error, if it has one, and returns the exit status that it calls for. */
    public static int finish(Terminal terminal, Run run) {
        if (run.error() != null) {
            terminal.note("error: " + run.error().detail());
        }
        return RunWatch.exitStatus(run);
    }

    @Override
    public Integer call() {
        if (runId == null) {

            List<Run> runs = api().runs().newest(dataset, limit);
            terminal().result(runs, () -> table(runs));
            return DONE;
        }
        if (waitForEnd) {
            return reportWithBatches(terminal(), api(), new RunWatch(shell(), api()).await(runId));
        }
        reportWithBatches(terminal(), api(), api().runs().get(runId));
        return DONE;
    }

    private List<String> table(List<Run> runs) {
        if (runs.isEmpty()) {
            return List.of("No runs yet. `assay load` and `assay apply` start them.");
        }
        TextTable table = TextTable.headed("run", "started", "took", "status", "what", "rows");
        for (Run run : runs) {
            table.add(
                    run.runId(),
                    run.startedAt(),
                    run.endedAt() == null ? "" : seconds(Duration.between(run.startedAt(), run.endedAt())),
                    run.status().label(),
                    RunText.subject(run),
                    RunText.rows(run, dataset));
        }
        return table.lines();
    }

    private static String seconds(Duration took) {
        return String.format(Locale.ROOT, "%.1fs", took.toMillis() / 1000.0);
    }
}
