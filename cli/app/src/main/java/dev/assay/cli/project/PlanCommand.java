package dev.assay.cli.project;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.assay.api.query.ModelTrial;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.cli.shell.AcceptOption;
import dev.assay.cli.shell.Subcommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "plan", description = "Show what `apply` would do and whom it would reach. It changes nothing.")
public final class PlanCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", defaultValue = ".", description = "The project's folder (.).")
    Path folder;

    @Option(
            names = "--build",
            description =
                    "Also build the changed models on the real data, run their gates, show how they would move, and discard them.")
    boolean build;

    @Mixin
    AcceptOption accept = new AcceptOption();

    @Mixin
    SelectOption select = new SelectOption();

    /** @param builds null without {@code --build} */
    record Planned(
            @JsonUnwrapped Plan plan,
            List<SeedPlan.Step> seeds,
            @Nullable List<ModelTrial> builds) {}

    @Override
    public Integer call() throws IOException {
        SeedPlan seeds = SeedPlan.of(
                shell(),
                folder,
                select.on(ProjectFolder.readFor(shell(), folder)).accepting(accept.acceptance()));
        Project project = seeds.project();
        Plan plan = api().registry().plan(project);
        List<ModelTrial> trials = build && !plan.refused() ? api().tables().tryOut(project) : null;
        terminal().result(new Planned(plan, seeds.steps(), trials), () -> PlanText.of(plan));
        terminal().text(seeds.lines());
        terminal().text(plan.findings().stream().map(Object::toString).toList());
        terminal().text(trials == null ? List.of() : TrialText.of(trials));
        if (plan.refused()) {
            noteEarly(seeds);
        }
        boolean stopped = trials != null
                && trials.stream().anyMatch(trial -> trial.status().stopsDownstream());
        terminal()
                .text(List.of(
                        plan.refused()
                                ? "`assay apply` would refuse this."
                                : "`assay apply` would accept this"
                                        + (stopped ? ", but not publish every model." : ".")));
        return plan.refused() || stopped ? SAID_NO : DONE;
    }

    private void noteEarly(SeedPlan seeds) throws IOException {
        EarlySeeds early = new EarlySeeds(api(), seeds);
        for (SeedPlan.Seed seed : seeds.toLoad()) {
            if (early.changesShapeAndFits(seed)) {
                terminal()
                        .note(
                                seed.source().path()
                                        + ": warning: Its contract was tried on the last seed's rows. `assay apply` loads the new file first, so an error about those rows does not stop it.");
            }
        }
    }
}
