package dev.assay.cli.stack;

import dev.assay.backup.Lakes;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.Service;
import dev.assay.stack.HomeData;
import dev.assay.stack.StackAccess;
import dev.assay.stack.StackStatus;
import picocli.CommandLine.Command;

@Command(name = "up", description = "Start whatever of the local stack is not running, and wait until all is healthy.")
public final class UpCommand extends Subcommand {
    public static void start(Shell shell) {
        up(shell);
    }

    static StatusView up(Shell shell) {
        new HomeData(shell.settings(), shell.terminal()::note).ifMoved((postgres, lake) -> {
            shell.terminal().note("Making the tables name their files in " + lake);
            return Lakes.follow(postgres, lake);
        });
        StackStatus started = shell.stack().up(shell.terminal()::note);
        StackAccess access = shell.stack().access().orElseThrow();
        ConsoleCommand.Link console = ConsoleCommand.Link.to(access.url(Service.QUERY), shell.api(access));
        StatusView status = StatusView.of(started, shell.settings().home(), console.url());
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
