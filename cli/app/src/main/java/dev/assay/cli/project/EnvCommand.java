package dev.assay.cli.project;

import dev.assay.api.environments.Difference;
import dev.assay.api.environments.Environment;
import dev.assay.api.registry.Plan;
import dev.assay.cli.runs.Changed;
import dev.assay.cli.shell.AcceptOption;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "env",
        description = "List, compare, promote and drop the environments that `apply --env` makes.",
        subcommands = {EnvCommand.Listing.class, EnvCommand.Diff.class, EnvCommand.Promote.class, EnvCommand.Drop.class
        })
public final class EnvCommand {
    /** An unset variable in a script must not come to mean production, or another route. */
    static String named(String name) {
        if (name.isBlank() || name.matches("\\.+")) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST, "The environment's name is empty. Give one, such as pr-42.");
        }
        return name;
    }

    @Command(name = "list", description = "Show the environments, and whether production has moved under them.")
    static final class Listing extends Subcommand {
        @Override
        public Integer call() {
            List<Environment> all = api().environments().list();
            terminal().result(all, () -> EnvironmentText.of(all));
            return DONE;
        }
    }

    @Command(
            name = "diff",
            description = "Compare an environment's rows and totals with production's, over the same batches.")
    static final class Diff extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The environment.")
        String name;

        @Override
        public Integer call() {
            Difference difference = api().environments().diff(named(name));
            terminal().result(difference, () -> EnvironmentText.of(difference));
            return DONE;
        }
    }

    @Command(name = "promote", description = "Apply an environment's changes to production, as one release.")
    static final class Promote extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The environment, which then goes.")
        String name;

        @Mixin
        AcceptOption accept = new AcceptOption();

        @Override
        public Integer call() {
            Plan plan = api().environments().promote(named(name), new Environment.Promotion(accept.acceptance()));
            Applied applied = ApplyCommand.follow(shell(), plan, List.of());
            terminal().text(List.of("Production has the definitions of " + name + ", and the environment is gone."));
            return ApplyCommand.finish(terminal(), applied);
        }
    }

    @Command(name = "drop", description = "Delete an environment and its tables.")
    static final class Drop extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The environment.")
        String name;

        @Override
        public Integer call() {
            return Changed.report(shell(), api().environments().drop(named(name)));
        }
    }
}
