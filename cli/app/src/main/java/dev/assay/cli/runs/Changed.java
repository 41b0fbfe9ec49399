package dev.assay.cli.runs;

import dev.assay.api.registry.Done;
import dev.assay.api.runs.Run;
import dev.assay.cli.shell.Shell;
import java.util.List;

/** Reports a change to the registry, once the run that it started, if any, has ended. */
public final class Changed {
    private Changed() {}

    public static int report(Shell shell, Done done) {
        if (done.runId() == null) {
            shell.terminal().result(done, () -> List.of(done.message()));
            return 0;
        }
        Run run = new RunWatch(shell, shell.api()).await(done.runId());
        shell.terminal().result(done, () -> List.of(done.message()));
        shell.terminal().text(RunText.tables(run));
        return RunsCommand.finish(shell.terminal(), run);
    }
}
