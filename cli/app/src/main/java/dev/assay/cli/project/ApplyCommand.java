package dev.assay.cli.project;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.api.environments.Environment;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.runs.Run;
import dev.assay.cli.runs.RunText;
import dev.assay.cli.runs.RunWatch;
import dev.assay.cli.runs.RunsCommand;
import dev.assay.cli.shell.AcceptOption;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.Terminal;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description = "Add and update a project's contracts, models, sources and consumers, all or nothing.")
public final class ApplyCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", defaultValue = ".", description = "The project's folder (.).")
    Path folder;

    @Option(
            names = "--env",
            paramLabel = "NAME",
            description = "Build the changes in this environment, and leave production alone.")
    @Nullable
    String env;

    @Mixin
    AcceptOption accept = new AcceptOption();

    public record Applied(
            @JsonUnwrapped Plan plan, @Nullable Run run) {}

    /** Prints the text as it goes, and leaves the JSON to the caller. */
    public static Applied apply(Shell shell, Path folder) {
        return apply(shell, ProjectFolder.readFor(shell, folder));
    }

    private static Applied apply(Shell shell, Project project) {
        return follow(shell, shell.api().registry().apply(project));
    }

    /** Tells of a plan that has been applied, and waits for its run. */
    static Applied follow(Shell shell, Plan plan) {
        plan.findings().forEach(finding -> shell.terminal().note(finding.toString()));
        shell.terminal().text(PlanText.of(plan));
        if (plan.runId() == null) {
            return new Applied(plan, null);
        }
        Run run = new RunWatch(shell, shell.api()).await(plan.runId());
        shell.terminal().text(RunText.tables(run));
        if (RunWatch.exitStatus(run) != DONE) {
            shell.terminal().text(List.of("The project is registered, but not all its tables are up to date."));
        }
        return new Applied(plan, run);
    }

    @Override
    public Integer call() {
        Project project = ProjectFolder.readFor(shell(), folder).accepting(accept.acceptance());
        if (env == null) {
            return finish(terminal(), apply(shell(), project));
        }
        Environment.Applied applied = api().environments().apply(EnvCommand.named(env), project);
        applied.plan().findings().forEach(finding -> terminal().note(finding.toString()));
        terminal().result(applied, () -> EnvironmentText.of(applied));
        return applied.builds().stream().anyMatch(model -> model.status().stopsDownstream()) ? SAID_NO : DONE;
    }

    static int finish(Terminal terminal, Applied applied) {
        terminal.result(applied, List::of);
        return applied.run() == null ? DONE : RunsCommand.finish(terminal, applied.run());
    }
}
