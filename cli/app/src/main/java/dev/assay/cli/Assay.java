package dev.assay.cli;

import dev.assay.api.Problem;
import dev.assay.cli.access.AuditCommand;
import dev.assay.cli.access.TokenCommand;
import dev.assay.cli.backup.BackupCommand;
import dev.assay.cli.backup.ErasuresCommand;
import dev.assay.cli.backup.RestoreCommand;
import dev.assay.cli.contract.ContractCommand;
import dev.assay.cli.contract.NotificationsCommand;
import dev.assay.cli.lineage.LineageCommand;
import dev.assay.cli.privacy.PersonCommands;
import dev.assay.cli.privacy.RotateKeyCommand;
import dev.assay.cli.project.ApplyCommand;
import dev.assay.cli.project.EnvCommand;
import dev.assay.cli.project.ImportCommand;
import dev.assay.cli.project.InitCommand;
import dev.assay.cli.project.PlanCommand;
import dev.assay.cli.project.RemoveCommand;
import dev.assay.cli.project.TestCommand;
import dev.assay.cli.reading.DescribeCommand;
import dev.assay.cli.reading.FreshnessCommand;
import dev.assay.cli.reading.QueryCommand;
import dev.assay.cli.reading.RejectsCommand;
import dev.assay.cli.runs.DeliverCommand;
import dev.assay.cli.runs.LoadCommand;
import dev.assay.cli.runs.MaintainCommand;
import dev.assay.cli.runs.QuarantineCommands;
import dev.assay.cli.runs.RepairCommands;
import dev.assay.cli.runs.RollbackCommand;
import dev.assay.cli.runs.RunsCommand;
import dev.assay.cli.runs.SourceCommands;
import dev.assay.cli.runs.VerifyCommand;
import dev.assay.cli.shell.Program;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.stack.ConsoleCommand;
import dev.assay.cli.stack.DemoCommand;
import dev.assay.cli.stack.DownCommand;
import dev.assay.cli.stack.ProvisionCommand;
import dev.assay.cli.stack.StatusCommand;
import dev.assay.cli.stack.UpCommand;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "assay",
        description = "A contract-driven lakehouse: files land as bronze, are checked into silver, and build gold.",
        footerHeading = "%nEnvironment:%n",
        footer = {
            "  ASSAY_HOME    where the local stack keeps everything (.assay)",
            "  ASSAY_PORT    the first of its ports (7400)",
            "  ASSAY_URL     another stack to talk to, with its token in ASSAY_TOKEN"
        })
public final class Assay extends Program {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            InitCommand.class,
            ImportCommand.class,
            UpCommand.class,
            DownCommand.class,
            StatusCommand.class,
            ConsoleCommand.class,
            ProvisionCommand.class,
            PlanCommand.class,
            ApplyCommand.class,
            EnvCommand.class,
            TestCommand.class,
            RemoveCommand.class,
            LoadCommand.class,
            DeliverCommand.class,
            SourceCommands.class,
            QueryCommand.class,
            DescribeCommand.class,
            RejectsCommand.class,
            QuarantineCommands.class,
            LineageCommand.class,
            FreshnessCommand.class,
            RunsCommand.class,
            RepairCommands.Retry.class,
            RepairCommands.Cancel.class,
            RepairCommands.Revert.class,
            RepairCommands.Replay.class,
            RepairCommands.Rebuild.class,
            RollbackCommand.class,
            MaintainCommand.class,
            VerifyCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            PersonCommands.Erase.class,
            PersonCommands.Subject.class,
            ErasuresCommand.class,
            RotateKeyCommand.class,
            TokenCommand.class,
            AuditCommand.class,
            ContractCommand.class,
            NotificationsCommand.class,
            CompletionCommand.class);

    public Assay(Shell shell) {
        super(shell);
    }

    public static void main(String[] arguments) {
        // Nearly every command needs JSON, and another core can set it up while this one reads the arguments.
        Thread warming = new Thread(() -> Json.read(Json.write(Problem.of(ErrorCode.INTERNAL, "")), Problem.class));
        warming.setDaemon(true);
        warming.start();
        Shell shell = Shell.ofThisProcess();
        int status = new Assay(shell).run(arguments);
        QuickStart.keepUp(shell.installation());
        System.exit(status);
    }

    /** With only the named command, since reading them all is slow; with all if there is none of that name. */
    @Override
    protected CommandLine commandLine(String name) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command.getAnnotation(Command.class).name().equals(name))
                .limit(1)
                .toList();
        CommandLine line = new CommandLine(this);
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        return line;
    }
}
