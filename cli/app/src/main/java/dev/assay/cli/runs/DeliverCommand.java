package dev.assay.cli.runs;

import dev.assay.api.runs.Run;
import dev.assay.cli.shell.DatasetArgument;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.sources.folder.DeliveryFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "deliver", description = "Load files of several datasets as one delivery: all are published, or none.")
public final class DeliverCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "DIR|DATASET=FILE",
            description =
                    "In DIR, a file or a folder is named for its dataset. FILE may be a folder, and DATASET may have @MAJOR.")
    List<String> arguments;

    @Option(
            names = "--key",
            paramLabel = "KEY",
            description = "The idempotency key. By default it is made of the files' names and content.")
    @Nullable
    String key;

    @Option(names = "--again", description = "Deliver the files even if their key has been seen.")
    boolean again;

    @Option(names = "--no-wait", description = "Return once the delivery has landed.")
    boolean noWait;

    @Override
    public Integer call() {
        DeliveryFiles files = files();
        List<DeliveryFiles.Part> parts = files.parts(api().registry()::dataset);
        files.notes().forEach(terminal()::note);
        Run run = new Loader(shell()).deliver(parts, new Loader.Options(key, again, !noWait));
        if (run.delivery() != null && !noWait && run.status() != Run.Status.ALREADY_LOADED) {
            api().ingest().delivery(run.delivery().id()).stream()
                    .flatMap(batch -> Stream.ofNullable(batch.bronze()))
                    .flatMap(bronze -> RunText.notes(bronze).stream())
                    .forEach(terminal()::note);
        }
        return RunsCommand.report(terminal(), run);
    }

    private DeliveryFiles files() {
        DeliveryFiles files = new DeliveryFiles(DeliveryFiles.Links.FOLLOWED);
        // A folder may well be named date=2026-06-18.
        if (arguments.size() == 1 && Files.isDirectory(Path.of(arguments.get(0)))) {
            return files.addFolder(Path.of(arguments.get(0)));
        }
        for (String argument : arguments) {
            String[] sides = argument.split("=", 2);
            if (sides.length < 2 || sides[0].contains("/") || sides[1].isEmpty()) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        "Nothing was delivered: " + argument
                                + (arguments.size() == 1 ? " is no folder." : " names no dataset and file.")
                                + " Give one folder, or each file with its dataset, as in `assay deliver orders=orders.csv items=items/`.");
            }
            DatasetArgument.parse(sides[0]);
            files.add(sides[0], Path.of(sides[1]));
        }
        return files;
    }
}
