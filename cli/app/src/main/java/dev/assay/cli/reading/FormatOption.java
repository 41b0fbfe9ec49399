package dev.assay.cli.reading;

import dev.assay.api.query.QueryRequest;
import dev.assay.cli.shell.Terminal;
import dev.assay.client.ApiClient;
import dev.assay.client.WholeFile;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --format} and {@code --output}, for the commands that give rows. */
final class FormatOption {
    @Option(
            names = "--format",
            paramLabel = "table|csv|json|parquet|xlsx",
            description = "How to give the rows (by the extension of --output, else table).")
    @Nullable
    ResultFormat format;

    @Option(
            names = {"--output", "-o"},
            paramLabel = "FILE",
            description = "Write the rows to this file, whole or not at all.")
    @Nullable
    Path output;

    @Option(names = "--exact", description = "In CSV, put no apostrophe before text that begins like a formula.")
    boolean exact;

    record Saved(String file, String format) {}

    /** Whether the rows are for a person to read on the screen. */
    boolean isOnScreen(Terminal terminal) {
        return output == null && chosen(terminal) == ResultFormat.TABLE;
    }

    /** Returns the number of rows that it has printed, which is none if they went to a file. */
    long give(Terminal terminal, ApiClient api, QueryRequest query) {
        ResultFormat chosen = chosen(terminal);
        Path file = output;
        if (file == null) {
            return new ResultPrinter(terminal, chosen, exact).print(api, query);
        }
        if (chosen == ResultFormat.PARQUET) {
            api.tables().saveParquet(query, file);
        } else {
            api.tables().stream(query, reply -> {
                WholeFile.write(file, out -> write(chosen, reply, out));
                return file;
            });
        }
        terminal.result(
                new Saved(file.toString(), chosen.name().toLowerCase(Locale.ROOT)),
                () -> List.of("Wrote " + file + "."));
        return 0;
    }

    private void write(ResultFormat chosen, InputStream reply, OutputStream out) throws IOException {
        if (chosen == ResultFormat.XLSX) {
            XlsxResult.write(reply, out);
        } else {
            Terminal toFile = new Terminal(out, OutputStream.nullOutputStream(), false);
            new ResultPrinter(toFile, chosen, exact).print(reply);
            toFile.flush();
        }
    }

    private ResultFormat chosen(Terminal terminal) {
        if (output != null) {
            return format != null
                    ? format
                    : ResultFormat.of(output)
                            .orElseThrow(
                                    () -> new AssayException(
                                            ErrorCode.BAD_REQUEST,
                                            output
                                                    + " does not say which format to write. Add --format, or end it in .csv, .json, .parquet, .xlsx or .txt."));
        }
        if (format != null && format.isBinary()) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "That format is not text. Name a file for it, as in --output result." + format.extension() + ".");
        }
        return terminal.printsJson() ? ResultFormat.JSON : Objects.requireNonNullElse(format, ResultFormat.TABLE);
    }
}
