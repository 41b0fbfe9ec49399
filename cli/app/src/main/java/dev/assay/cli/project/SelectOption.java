package dev.assay.cli.project;

import dev.assay.api.registry.Project;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** {@code --select}, for the commands that read a project. */
final class SelectOption {
    @Option(
            names = {"--select", "-s"},
            paramLabel = "SELECTOR",
            description = "Only these models, datasets and seeds, as in orders, +orders, gold/finance or tag:daily.")
    List<String> selectors = new ArrayList<>();

    Project on(Project project) {
        return selectors.isEmpty() ? project : project.selecting(String.join(" ", selectors));
    }
}
