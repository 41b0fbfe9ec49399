package dev.assay.cli.runs;

import dev.assay.api.maintenance.MaintainRequest;
import dev.assay.api.runs.Run;
import dev.assay.cli.shell.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "maintain",
        description =
                "Compact the tables, and remove old versions, stray files, and what has outlived its retention. It also runs each night.")
public final class MaintainCommand extends Subcommand {
    @Option(names = "--dry-run", description = "Show what would be done, and change nothing.")
    boolean dryRun;

    @Override
    public Integer call() {
        Run run = api().runs().maintain(new MaintainRequest(dryRun, null));
        int status = RunsCommand.report(terminal(), new RunWatch(shell(), api()).await(run.runId()));
        if (dryRun) {
            terminal().note("Nothing was changed: this was a dry run.");
        }
        return status;
    }
}
