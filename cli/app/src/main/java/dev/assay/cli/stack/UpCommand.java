package dev.assay.cli.stack;

import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.Subcommand;
import picocli.CommandLine.Command;

@Command(name = "up", description = "Start whatever of the local stack is not running, and wait until all is healthy.")
public final class UpCommand extends Subcommand {
    static StatusView up(Shell shell) {
        StatusView status = StatusView.of(
                shell.stack().up(shell.terminal()::note), shell.settings().home());
        if (status.notice() != null) {
            shell.terminal().note(status.notice());
        }
        return status;
    }

    @Override
    public Integer call() {
        StatusView status = up(shell());
        terminal().result(status, status::links);
        return DONE;
    }
}
