package dev.assay.cli.contract;

import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.UserFiles;
import dev.assay.contracts.export.ExportFormat;
import dev.assay.lakehouse.trial.TrialLake;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "infer", description = "Print a draft contract, in ODCS, that every row of a file meets.")
final class InferCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "A CSV file whose first line is its header.")
    Path file;

    @Option(names = "--name", paramLabel = "DATASET", description = "The dataset's name (the file's).")
    @Nullable
    String name;

    @Option(
            names = "--source",
            paramLabel = "NAME",
            description = "Infer from this PostgreSQL source; FILE is then the assay.yaml that has it.")
    @Nullable
    String source;

    @Override
    public Integer call() throws IOException {
        if (source != null) {
            ExportCommand.print(
                    terminal(), ExportFormat.ODCS, SourceDraft.of(file, source, name, shell().environment()));
            return DONE;
        }
        String fileName = UserFiles.name(UserFiles.readable(file));
        try (TrialLake lake = new TrialLake()) {
            String dataset = name == null ? fileName.replaceFirst("\\..*", "") : name;
            ExportCommand.print(terminal(), ExportFormat.ODCS, lake.infer(dataset, lake.original(fileName, file)));
        }
        return DONE;
    }
}
