package dev.assay.cli.privacy;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.privacy.Holdings;
import dev.assay.api.privacy.Person;
import dev.assay.api.runs.Run;
import dev.assay.cli.runs.RunWatch;
import dev.assay.cli.runs.RunsCommand;
import dev.assay.cli.shell.Subcommand;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about one person. */
public final class PersonCommands {
    private PersonCommands() {}

    abstract static class AboutAPerson extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "KIND",
                description = "As a contract's `subject` has it, such as customer.")
        String kind;

        @Parameters(index = "1", paramLabel = "ID", description = "The value of that column.")
        String id;

        Holdings find(boolean withRows) {
            return api().privacy().find(new Person(kind, id), withRows);
        }
    }

    @Command(name = "erase", description = "Remove a person from every table, version and file, for good.")
    public static final class Erase extends AboutAPerson {
        @Option(names = "--dry-run", description = "Show what would be removed, and remove nothing.")
        boolean dryRun;

        @Override
        public Integer call() {
            if (dryRun) {
                Holdings holdings = find(false);
                terminal().result(holdings, () -> describe(holdings));
                return DONE;
            }
            Run run = api().privacy().erase(new Person(kind, id));
            return RunsCommand.report(terminal(), new RunWatch(shell(), api()).await(run.runId()));
        }

        private static List<String> describe(Holdings holdings) {
            List<String> lines = new ArrayList<>(List.of(
                    holdings.erased()
                            ? "Nothing was erased: this is a dry run. This " + holdings.kind()
                                    + " has been erased before."
                            : "Nothing was erased: this is a dry run."));
            for (Holdings.InDataset held : holdings.datasets()) {
                lines.add("  " + held.dataset() + ": " + count(held.rows(), "row") + " in bronze"
                        + (held.unattributed() == 0
                                ? ""
                                : ", and " + count(held.unattributed())
                                        + " more, with no subject, holding their id or an identifying value"));
                if (!held.batches().isEmpty()) {
                    lines.add("    the originals of " + count(held.batches().size())
                            + (held.batches().size() == 1 ? " batch" : " batches") + " would be destroyed");
                }
                if (!held.tables().isEmpty()) {
                    lines.add("    built again, with no earlier versions: "
                            + held.tables().stream().map(Object::toString).collect(Collectors.joining(", ")));
                }
            }
            return lines;
        }
    }

    @Command(
            name = "subject",
            description = "Answer a person's request for their data.",
            synopsisSubcommandLabel = "COMMAND",
            subcommands = Export.class)
    public static final class Subject {}

    @Command(name = "export", description = "Print, as JSON, every row that has arrived about a person.")
    static final class Export extends AboutAPerson {
        @Override
        public Integer call() {
            terminal().printJson(true);
            terminal().result(find(true), List::of);
            return DONE;
        }
    }
}
