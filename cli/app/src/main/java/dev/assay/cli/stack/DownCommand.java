package dev.assay.cli.stack;

import dev.assay.cli.shell.Subcommand;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "down", description = "Stop the local stack. Its data stays, and unfinished runs go on after `up`.")
public final class DownCommand extends Subcommand {
    private record Stopped(List<String> stopped) {}

    @Override
    public Integer call() {
        List<String> stopped = shell().stack().down();
        terminal()
                .result(
                        new Stopped(stopped),
                        () -> List.of(
                                stopped.isEmpty()
                                        ? "Nothing was running in "
                                                + shell().settings().home() + "."
                                        : "Stopped " + String.join(", ", stopped) + "."));
        return DONE;
    }
}
