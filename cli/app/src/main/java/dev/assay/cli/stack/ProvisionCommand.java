package dev.assay.cli.stack;

import dev.assay.cli.shell.Subcommand;
import dev.assay.stack.OwnDatabase;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "provision",
        description = "Create the database, roles and schemas for services that you run yourself. It may be repeated.",
        footerHeading = "%nEnvironment:%n",
        footer = {
            "  ASSAY_POSTGRES_URL       an administrator's JDBC URL",
            "  ASSAY_ROLE_DB_PASSWORD   where ROLE is each of QUERY, CONTRACT, INGEST,",
            "                           SILVER, GOLD, WORKFLOWS and ANALYST"
        })
public final class ProvisionCommand extends Subcommand {
    @Override
    public Integer call() {
        OwnDatabase.Provisioned done = OwnDatabase.provision(shell().settings());
        terminal().result(done, () -> List.of(done.url() + " is ready for " + String.join(", ", done.roles()) + "."));
        return DONE;
    }
}
