package dev.assay.cli.project;

import dev.assay.api.registry.Done;
import dev.assay.cli.runs.Changed;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.Labelled;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "remove",
        description = "Remove a model, a dataset, a source or a consumer, unless something depends on it.")
public final class RemoveCommand extends Subcommand {
    enum Kind implements Labelled {
        MODEL,
        DATASET,
        SOURCE,
        CONSUMER
    }

    @Parameters(index = "0", paramLabel = "model|dataset|source|consumer", description = "What to remove.")
    Kind kind;

    @Parameters(index = "1", paramLabel = "NAME", description = "Such as gold.daily_revenue, orders or finance.")
    String name;

    @Option(
            names = "--purge",
            description = "Delete its tables and original files too, for good; of a source, how far it has read.")
    boolean purge;

    @Override
    public Integer call() {
        Done done = switch (kind) {
            case MODEL -> api().registry().removeModel(name, purge);
            case DATASET -> api().registry().removeDataset(name, purge);
            case SOURCE -> api().sources().remove(name, purge);
            case CONSUMER -> api().registry().removeConsumer(name);
        };
        return Changed.report(shell(), done);
    }
}
