package dev.assay.cli.contract;

import dev.assay.api.registry.DatasetEntry;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.TextTable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List each dataset's majors, with their state and who reads them.")
final class ListCommand extends Subcommand {
    @Override
    public Integer call() {
        List<DatasetEntry> datasets = api().registry().datasets();
        terminal()
                .result(
                        datasets,
                        () -> datasets.isEmpty()
                                ? List.of("No contracts yet. `assay apply DIR` adds them.")
                                : table(datasets));
        return DONE;
    }

    private static List<String> table(List<DatasetEntry> datasets) {
        TextTable table = TextTable.headed(
                "dataset", "contract", "version", "owner", "state", "retires", "read by", "not acknowledged");
        for (DatasetEntry dataset : datasets) {
            for (DatasetEntry.Major major : dataset.majors()) {
                table.add(
                        dataset.name() + "@" + major.major(),
                        dataset.contract(),
                        major.version()
                                + (major.draft() ? " (draft)" : "")
                                + (major.inReview() == null ? "" : " (" + major.inReview() + " in review)"),
                        dataset.owner(),
                        major.state().label(),
                        major.retiresAt(),
                        Stream.concat(major.models().stream(), major.consumers().stream())
                                .collect(Collectors.joining(", ")),
                        String.join(", ", major.unacknowledged()));
            }
        }
        return table.lines();
    }
}
