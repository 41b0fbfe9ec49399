package dev.assay.cli.runs;

import dev.assay.api.runs.Run;
import dev.assay.cli.shell.DatasetArgument;
import dev.assay.cli.shell.Subcommand;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "load", description = "Load files as one batch, through bronze and silver to gold.")
public final class LoadCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "DATASET[@MAJOR]", description = "With no major, every live one is fed.")
    String dataset;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "CSV, JSON, Parquet, Avro or .xlsx; - is standard input.")
    List<Path> files;

    @Option(
            names = "--key",
            paramLabel = "KEY",
            description = "The idempotency key. By default it is made of the files' names and content.")
    @Nullable
    String key;

    @Option(names = "--again", description = "Load the files even if their key has been seen.")
    boolean again;

    @Option(
            names = "--replaces",
            paramLabel = "BATCH",
            description = "Take this batch's place in the order; it leaves when the new one is published.")
    @Nullable
    Long replaces;

    @Option(names = "--no-wait", description = "Return once the batch has landed.")
    boolean noWait;

    @Override
    public Integer call() {
        Run run = new Loader(shell())
                .load(DatasetArgument.parse(dataset), files, new Loader.Options(key, again, !noWait, replaces));
        return RunsCommand.report(terminal(), run);
    }
}
