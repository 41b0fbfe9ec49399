package dev.assay.cli.runs;

import dev.assay.api.runs.RollbackRequest;
import dev.assay.api.runs.Run;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.TableName;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rollback",
        description = "Take a model's table back to an earlier version, and hold it there until the next `apply`.")
public final class RollbackCommand extends Subcommand {
    @Parameters(paramLabel = "TABLE", description = "Such as gold.daily_revenue.")
    String table;

    @Option(names = "--to", required = true, paramLabel = "VERSION", description = "As `describe` lists it.")
    long version;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Kept with the new version.")
    @Nullable
    String reason;

    @Override
    public Integer call() {
        Run run = api().runs().rollBack(new RollbackRequest(TableName.parse(table), version, reason, null));
        return RunsCommand.report(terminal(), new RunWatch(shell(), api()).await(run.runId()));
    }
}
