package dev.assay.cli.runs;

import dev.assay.api.checks.Acceptance;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.Retrying;
import dev.assay.api.runs.RevertRequest;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.runs.Run;
import dev.assay.cli.shell.AcceptOption;
import dev.assay.cli.shell.DatasetArgument;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that mend a table, or stop the mending. */
public final class RepairCommands {
    private RepairCommands() {}

    abstract static class Repair extends Subcommand {
        @Mixin
        AcceptOption accept = new AcceptOption();

        @Option(names = "--no-wait", description = "Return once the run has started.")
        boolean noWait;

        abstract Run start(@Nullable Acceptance acceptance);

        @Override
        public Integer call() {
            Run run = start(accept.acceptance());
            return RunsCommand.reportWithBatches(
                    terminal(), api(), noWait ? run : new RunWatch(shell(), api()).await(run.runId()));
        }
    }

    @Command(name = "retry", description = "Try a blocked or failed run again, under the current contracts and models.")
    public static final class Retry extends Repair {
        @Parameters(paramLabel = "RUN", description = "A run's id.")
        String runId;

        @Override
        Run start(@Nullable Acceptance acceptance) {
            return api().runs().retry(runId, new Retrying(acceptance));
        }
    }

    @Command(name = "revert", description = "Take a batch out of silver and what is built from it. Bronze keeps it.")
    public static final class Revert extends Repair {
        @Parameters(index = "0", paramLabel = "DATASET[@MAJOR]", description = "With no major, every live one.")
        String dataset;

        @Parameters(index = "1", paramLabel = "BATCH", description = "The batch's id.")
        long batchId;

        @Override
        Run start(@Nullable Acceptance acceptance) {
            DatasetArgument target = DatasetArgument.parse(dataset);
            return api().runs().revert(new RevertRequest(target.dataset(), target.major(), batchId, acceptance));
        }
    }

    @Command(name = "replay", description = "Check the quarantine again, and admit the rows that now pass.")
    public static final class Replay extends Repair {
        @Parameters(paramLabel = "DATASET[@MAJOR]", description = "With no major, every live one.")
        String dataset;

        @Override
        Run start(@Nullable Acceptance acceptance) {
            DatasetArgument target = DatasetArgument.parse(dataset);
            return api().runs().replay(new ReworkRequest(target.dataset(), target.major(), acceptance));
        }
    }

    @Command(
            name = "rebuild",
            description =
                    "Build a dataset's table again from bronze, or a model's from its inputs. Damaged files of bronze are first restored from the originals.")
    public static final class Rebuild extends Repair {
        @Parameters(paramLabel = "TABLE", description = "Such as silver.orders or gold.daily_revenue.")
        String name;

        @Override
        Run start(@Nullable Acceptance acceptance) {
            TableName table = api().tables().describe(TableName.parse(name)).table();
            if (table.layer() == Layer.BRONZE) {
                return api().runs().rebuild(new ReworkRequest(table.name(), null, acceptance));
            }
            if (api().registry().models().stream()
                    .anyMatch(model -> model.table().equals(table))) {
                return api().runs()
                        .refresh(new RefreshRequest(List.of(), List.of(table), acceptance, true, null), null);
            }
            // A dataset's silver, history and quarantine are rebuilt together.
            String dataset = table.dataset();
            return api().runs().rebuild(new ReworkRequest(dataset, table.major().orElseThrow(), acceptance));
        }
    }

    @Command(name = "cancel", description = "Stop a run. What it has not published stays unpublished.")
    public static final class Cancel extends Subcommand {
        @Parameters(paramLabel = "RUN", description = "A run's id.")
        String runId;

        @Override
        public Integer call() {
            api().runs().cancel(runId);
            Run run = new RunWatch(shell(), api()).await(runId);
            terminal().result(run, () -> RunText.of(run));
            terminal()
                    .note(
                            run.error() == null
                                    ? "The run had ended before it could be cancelled."
                                    : run.error().detail());
            return DONE;
        }
    }
}
