package dev.assay.cli.project;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.cli.shell.Subcommand;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "plan", description = "Show what `apply` would do and whom it would reach. It changes nothing.")
public final class PlanCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", defaultValue = ".", description = "The project's folder (.).")
    Path folder;

    @Override
    public Integer call() {
        Project project = ProjectFolder.read(folder);
        Plan plan = api().post("/v1/project/plan", project, Plan.class);
        terminal().result(plan, () -> PlanText.of(plan));
        terminal().text(plan.findings().stream().map(Object::toString).toList());
        terminal()
                .text(List.of(
                        plan.refused() ? "`assay apply` would refuse this." : "`assay apply` would accept this."));
        return plan.refused() ? SAID_NO : DONE;
    }
}
