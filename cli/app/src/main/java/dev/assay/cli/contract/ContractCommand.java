package dev.assay.cli.contract;

import picocli.CommandLine.Command;

@Command(
        name = "contract",
        description = "Work with contracts. lint, diff, check, infer and export need no stack.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            LintCommand.class,
            DiffCommand.class,
            CheckCommand.class,
            InferCommand.class,
            ExportCommand.class,
            ListCommand.class,
            HistoryCommand.class,
            MajorCommands.Ack.class,
            MajorCommands.Extend.class,
            MajorCommands.Reinstate.class,
            MajorCommands.Retire.class,
            WithdrawCommand.class
        })
public final class ContractCommand {}
