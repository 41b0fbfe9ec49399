package dev.assay.cli;

import dev.assay.cli.shell.Subcommand;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print the script that completes commands and options in bash and zsh.",
        footer = "%nTo use it: source <(assay completion)")
final class CompletionCommand extends Subcommand {
    private record Completion(String script) {}

    @Override
    public Integer call() {
        String script = AutoComplete.bash("assay", new Assay(shell()).commandLine(""));
        if (terminal().printsJson()) {
            terminal().result(new Completion(script), List::of);
        } else {
            terminal().out().print(script);
        }
        return DONE;
    }
}
