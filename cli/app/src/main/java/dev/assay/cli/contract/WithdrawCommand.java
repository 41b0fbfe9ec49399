package dev.assay.cli.contract;

import dev.assay.api.registry.Withdrawal;
import dev.assay.cli.runs.Changed;
import dev.assay.cli.shell.AcceptOption;
import dev.assay.cli.shell.DatasetArgument;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "withdraw", description = "Take back a contract's newest version. The one before it is in force again.")
final class WithdrawCommand extends Subcommand {
    @Parameters(paramLabel = "DATASET@VERSION", description = "Such as orders@1.2.0.")
    String target;

    @Mixin
    AcceptOption accept = new AcceptOption();

    @Override
    public Integer call() {
        String[] parts = target.split("@", 2);
        String dataset = DatasetArgument.parse(parts[0]).dataset();
        if (parts.length < 2 || !parts[1].matches("v?[0-9]+\\.[0-9]+\\.[0-9]+")) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "Say which version, as in " + dataset + "@1.2.0. `assay contract list` shows those in force.");
        }
        Withdrawal request = new Withdrawal(accept.reason(), accept.acceptanceIfAny());
        return Changed.report(shell(), api().registry().withdraw(dataset, parts[1], request));
    }
}
