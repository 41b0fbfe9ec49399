package dev.assay.cli.reading;

import dev.assay.cli.shell.Terminal;
import picocli.CommandLine.Option;

/** {@code --format}, for the commands that print rows. */
final class FormatOption {
    @Option(names = "--format", paramLabel = "table|csv|json", description = "How to print the rows (table).")
    ResultFormat format = ResultFormat.TABLE;

    @Option(names = "--exact", description = "In CSV, put no apostrophe before text that begins like a formula.")
    boolean exact;

    ResultPrinter printer(Terminal terminal) {
        return new ResultPrinter(terminal, terminal.printsJson() ? ResultFormat.JSON : format, exact);
    }
}
