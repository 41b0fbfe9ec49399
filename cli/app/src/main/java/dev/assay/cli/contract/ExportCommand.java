package dev.assay.cli.contract;

import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.Terminal;
import dev.assay.contracts.export.ExportFormat;
import dev.assay.contracts.model.Contract;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Print a contract in another language.")
final class ExportCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The contract.")
    Path file;

    @Option(
            names = "--to",
            required = true,
            paramLabel = "FORMAT",
            description = "odcs, jsonschema, avro, protobuf, sql or dbt.")
    ExportFormat format;

    private record Exported(ExportFormat format, String content) {}

    /** The output is a file's content, so it goes out to the byte. */
    static void print(Terminal terminal, ExportFormat format, Contract contract) {
        String content = format.export(contract);
        if (terminal.printsJson()) {
            terminal.result(new Exported(format, content), List::of);
        } else {
            terminal.out().print(content);
        }
    }

    @Override
    public Integer call() {
        print(terminal(), format, ContractFiles.read(shell(), file).orThrow());
        return DONE;
    }
}
