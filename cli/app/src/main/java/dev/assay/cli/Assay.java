package dev.assay.cli;

import dev.assay.api.Problem;
import dev.assay.cli.access.AuditCommand;
import dev.assay.cli.access.TokenCommand;
import dev.assay.cli.contract.ContractCommand;
import dev.assay.cli.contract.NotificationsCommand;
import dev.assay.cli.lineage.LineageCommand;
import dev.assay.cli.privacy.PersonCommands;
import dev.assay.cli.privacy.RotateKeyCommand;
import dev.assay.cli.project.ApplyCommand;
import dev.assay.cli.project.EnvCommand;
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
import dev.assay.cli.shell.Shell;
import dev.assay.cli.stack.ConsoleCommand;
import dev.assay.cli.stack.DemoCommand;
import dev.assay.cli.stack.DownCommand;
import dev.assay.cli.stack.ProvisionCommand;
import dev.assay.cli.stack.StatusCommand;
import dev.assay.cli.stack.UpCommand;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Settings;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

@Command(
        name = "assay",
        description = "A contract-driven lakehouse: files land as bronze, are checked into silver, and build gold.",
        versionProvider = Assay.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:done",
            "1:the data or a contract said no",
            "2:wrong call or unreadable input",
            "3:Assay itself failed or is out of reach",
            "4:not allowed"
        },
        footerHeading = "%nEnvironment:%n",
        footer = {
            "  ASSAY_HOME    where the local stack keeps everything (.assay)",
            "  ASSAY_PORT    the first of its ports (7400)",
            "  ASSAY_URL     another stack to talk to, with its token in ASSAY_TOKEN"
        })
public final class Assay implements Supplier<Shell> {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            InitCommand.class,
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
            PersonCommands.Erase.class,
            PersonCommands.Subject.class,
            RotateKeyCommand.class,
            TokenCommand.class,
            AuditCommand.class,
            ContractCommand.class,
            NotificationsCommand.class,
            CompletionCommand.class);

    private final Shell shell;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    public Assay(Shell shell) {
        this.shell = shell;
    }

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the result as JSON.")
    void json(boolean on) {
        shell.terminal().printJson(on);
    }

    @Override
    public Shell get() {
        return shell;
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

    /** Returns the exit status. */
    public int run(String... arguments) {
        CommandLine line = commandLine(arguments.length == 0 ? "" : arguments[0])
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(shell.terminal().out())
                .setErr(shell.terminal().err())
                .setParameterExceptionHandler(this::wrongCall)
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure));
        try {
            Settings.requireSpeltRight(shell.environment().keySet());
            return line.execute(arguments);
        } catch (AssayException misspelt) {
            return failed(misspelt);
        } finally {
            shell.terminal().flush();
        }
    }

    /** With only the named command, since reading them all is slow; with all if there is none of that name. */
    CommandLine commandLine(String name) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command.getAnnotation(Command.class).name().equals(name))
                .limit(1)
                .toList();
        CommandLine line = new CommandLine(this);
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        return line;
    }

    private int wrongCall(ParameterException failure, String[] arguments) {
        CommandLine command = failure.getCommandLine();
        if (arguments.length == 0) {
            command.usage(shell.terminal().err());
            return ErrorCode.BAD_REQUEST.fault().exitStatus();
        }
        shell.terminal().printJson(List.of(arguments).contains("--json"));
        String hint = failure instanceof CommandLine.UnmatchedArgumentException unknown ? hint(unknown) : "";
        return failed(new AssayException(
                ErrorCode.BAD_REQUEST,
                failure.getMessage() + "." + hint + " See `"
                        + command.getCommandSpec().qualifiedName() + " --help`."));
    }

    private static String hint(CommandLine.UnmatchedArgumentException unknown) {
        boolean tookAValue = !unknown.isUnknownOption()
                && !unknown.getCommandLine()
                        .getCommandSpec()
                        .positionalParameters()
                        .isEmpty();
        return unknown.getSuggestions().stream()
                .findFirst()
                .map(near -> " Did you mean " + near + "?")
                .orElse(tookAValue ? " Put quotes around an argument that has spaces, such as SQL." : "");
    }

    private int failed(Exception failure) {
        AssayException known = failure instanceof AssayException given
                ? given
                : new AssayException(ErrorCode.INTERNAL, "The command failed: " + failure, failure);
        shell.terminal().error(known);
        return known.code().fault().exitStatus();
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"assay " + Assay.class.getPackage().getImplementationVersion()};
        }
    }
}
