package dev.assay.cli.project;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Verdict;
import dev.assay.api.environments.Environment;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.runs.Run;
import dev.assay.cli.runs.Loader;
import dev.assay.cli.runs.RunText;
import dev.assay.cli.runs.RunWatch;
import dev.assay.cli.runs.RunsCommand;
import dev.assay.cli.shell.AcceptOption;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.Terminal;
import dev.assay.core.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "apply",
        description =
                "Add and update a project's contracts, models, sources and consumers, all or nothing, and load its seeds.")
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

    @Mixin
    SelectOption select = new SelectOption();

    /** @param seedsLeftOut those that production lacks, or has in another form */
    record InEnvironment(@JsonUnwrapped Environment.Applied applied, List<String> seedsLeftOut) {}

    /** Prints the text as it goes, and leaves the JSON to the caller. */
    public static Applied apply(Shell shell, Path folder) {
        try {
            return apply(shell, SeedPlan.of(shell, folder, ProjectFolder.readFor(shell, folder)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Applied apply(Shell shell, SeedPlan seeds) throws IOException {
        List<SeedPlan.Seed> toLoad = new ArrayList<>(seeds.toLoad());
        Run earlyRun = null;
        Run lateRun = null;
        List<SeedPlan.Seed> early = toLoad.isEmpty() ? List.of() : new EarlySeeds(shell.api(), seeds).prepare();
        if (!early.isEmpty()) {
            shell.terminal()
                    .text(List.of(
                            "Loading " + pathsOf(early) + " first, so that the project is tried on the new rows."));
            earlyRun = load(shell, early, seeds.project());
            if (isPublished(earlyRun)) {
                toLoad.removeAll(early);
            }
        }
        Applied applied = follow(shell, shell.api().registry().apply(seeds.project()), seeds.lines());
        Run run = applied.run();
        if (!toLoad.isEmpty()) {
            lateRun = load(shell, toLoad, seeds.project());
            if (run != null && isPublished(lateRun) && leavesDeferred(run, lateRun)) {
                // A load builds no model that has a schedule, and an apply does.
                run = await(shell, shell.api().registry().apply(seeds.project()));
            }
        }
        return new Applied(applied.plan(), run, seeds.steps(), earlyRun, lateRun);
    }

    private static boolean isPublished(Run seeds) {
        return !seeds.verdicts().isEmpty() && seeds.verdicts().stream().allMatch(Verdict::accepted);
    }

    private static boolean leavesDeferred(Run run, Run later) {
        Set<TableName> reached =
                later.models().stream().map(ModelOutcome::table).collect(Collectors.toSet());
        return run.models().stream()
                .anyMatch(model -> model.status() == ModelOutcome.Status.DEFERRED && !reached.contains(model.table()));
    }

    private static Run load(Shell shell, List<SeedPlan.Seed> seeds, Project project) {
        Map<String, Path> files = new TreeMap<>();
        seeds.forEach(seed -> files.put(seed.dataset(), seed.source().file()));
        Run run = new Loader(shell).seed(files, project.accept());
        shell.terminal().text(RunText.of(run));
        return run;
    }

    private static String pathsOf(List<SeedPlan.Seed> seeds) {
        return seeds.stream().map(seed -> seed.source().path()).collect(Collectors.joining(", "));
    }

    /** Tells of a plan that has been applied, and waits for its run. */
    static Applied follow(Shell shell, Plan plan, List<String> seedLines) {
        plan.findings().forEach(finding -> shell.terminal().note(finding.toString()));
        shell.terminal().text(PlanText.of(plan));
        shell.terminal().text(seedLines);
        return new Applied(plan, await(shell, plan), List.of(), null, null);
    }

    private static @Nullable Run await(Shell shell, Plan plan) {
        Run run = plan.runId() == null ? null : new RunWatch(shell, shell.api()).await(plan.runId());
        shell.terminal().text(run == null ? List.of() : RunText.tables(run));
        return run;
    }

    @Override
    public Integer call() throws IOException {
        SeedPlan seeds = SeedPlan.of(
                shell(),
                folder,
                select.on(ProjectFolder.readFor(shell(), folder)).accepting(accept.acceptance()));
        if (env == null) {
            return finish(terminal(), apply(shell(), seeds));
        }
        Environment.Applied applied = api().environments().apply(EnvCommand.named(env), seeds.project());
        applied.plan().findings().forEach(finding -> terminal().note(finding.toString()));
        List<SeedPlan.Seed> leftOut = seeds.toLoad();
        terminal()
                .result(
                        new InEnvironment(
                                applied,
                                leftOut.stream().map(SeedPlan.Seed::dataset).toList()),
                        () -> EnvironmentText.of(applied));
        if (!leftOut.isEmpty()) {
            terminal()
                    .note(
                            "warning: Not loaded, since an environment takes no batch: " + pathsOf(leftOut)
                                    + ". It has what production has of them, and `env promote` loads none either. Load them with `assay apply DIR --select seeds`, and then apply here again.");
        }
        return applied.builds().stream().anyMatch(model -> model.status().stopsDownstream()) ? SAID_NO : DONE;
    }

    static int finish(Terminal terminal, Applied applied) {
        terminal.result(applied, List::of);
        Optional<Run> stopped = applied.stoppedRun();
        if (stopped.isPresent()) {
            terminal.text(List.of("The project is registered, but not all its tables are up to date."));
        }
        return stopped.map(run -> RunsCommand.finish(terminal, run)).orElse(DONE);
    }
}
