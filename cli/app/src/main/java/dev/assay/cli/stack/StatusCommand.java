package dev.assay.cli.stack;

import dev.assay.cli.shell.Subcommand;
import dev.assay.core.Fault;
import dev.assay.core.Service;
import picocli.CommandLine.Command;

@Command(
        name = "status",
        description = "Show each service and server of the local stack; exit 3 unless all are healthy.")
public final class StatusCommand extends Subcommand {
    @Override
    public Integer call() {
        // Scripts call this often and keep its output, so its link signs nobody in.
        String console = shell().stack()
                .access()
                .map(access -> access.url(Service.QUERY) + "/console/")
                .orElse(null);
        StatusView status =
                StatusView.of(shell().stack().status(), shell().settings().home(), console);
        terminal().result(status, status::table);
        if (status.notice() != null) {
            terminal().note(status.notice());
        }
        return status.healthy() ? DONE : Fault.TRANSIENT.exitStatus();
    }
}
