package dev.assay.cli.privacy;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.cli.runs.Changed;
import dev.assay.cli.shell.Subcommand;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "rotate-key", description = "Wrap the keys to personal data with a new master key.")
public final class RotateKeyCommand extends Subcommand {
    @Override
    public Integer call() throws IOException {
        // Before the file is touched, so that only an admin changes it.
        Caller caller = api().access().me();
        if (caller.role() != AccessRole.ADMIN) {
            throw caller.refusal("rotate the master key");
        }
        if (shell().remote().isEmpty()) {
            terminal()
                    .note("The new master key is the first line of "
                            + shell().stack().addMasterKey() + ". Back that file up.");
        }
        return Changed.report(shell(), api().privacy().rewrapKeys());
    }
}
