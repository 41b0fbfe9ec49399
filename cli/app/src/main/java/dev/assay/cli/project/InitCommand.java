package dev.assay.cli.project;

import dev.assay.cli.shell.Subcommand;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Make a small project to start from: a contract, a model, a test and a file to load.")
public final class InitCommand extends Subcommand {
    private static final List<String> FILES = List.of(
            "contracts/signups.yaml",
            "gold/seats_by_plan.sql",
            "tests/seats_by_plan.yaml",
            "data/signups.csv",
            "assay.yaml");

    @Parameters(paramLabel = "DIR", description = "The folder; it is made if it does not exist.")
    Path folder;

    private record Made(String folder, List<String> files) {}

    @Override
    public Integer call() {
        for (String file : FILES) {
            if (Files.exists(folder.resolve(file))) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        folder.resolve(file) + " exists, so nothing was written. Choose another folder.");
            }
        }
        FILES.forEach(this::write);
        terminal()
                .result(
                        new Made(folder.toString(), FILES),
                        () -> List.of(
                                "Made " + String.join(", ", FILES) + " in " + folder + ". Next:",
                                "  assay test " + quoted(folder),
                                "  assay up",
                                "  assay apply " + quoted(folder),
                                "  assay load signups " + quoted(folder.resolve("data/signups.csv")),
                                "  assay query 'SELECT * FROM gold.seats_by_plan'",
                                "  assay rejects signups"));
        return DONE;
    }

    private void write(String file) {
        Path target = folder.resolve(file).toAbsolutePath();
        try (InputStream starter = InitCommand.class.getResourceAsStream("/starter/" + file)) {
            Files.createDirectories(target.getParent());
            Files.copy(starter, target);
        } catch (IOException e) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST, target + " could not be written (" + e + "). Choose another folder.", e);
        }
    }

    private static String quoted(Path path) {
        String text = path.toString();
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
