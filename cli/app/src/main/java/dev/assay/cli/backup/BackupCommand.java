package dev.assay.cli.backup;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.backup.Backup;
import dev.assay.backup.Lakes;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.AssayException;
import dev.assay.core.Certificates;
import dev.assay.core.ErrorCode;
import dev.assay.stack.Administration;
import dev.assay.stack.HomeData;
import dev.assay.stack.OwnDatabase;
import dev.assay.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Copy the database and the lake, as they are at one moment, while loads go on.")
public final class BackupCommand extends Subcommand {
    @Parameters(
            paramLabel = "DIR",
            description = "A new folder, or an earlier backup's, which is brought up to date and so replaced.")
    Path folder;

    static Storage lakeOf(Shell shell, Supplier<Path> folder) {
        // S3 may have a private authority too.
        shell.settings().ca().ifPresent(Certificates::trustInThisProcess);
        return Lakes.open(shell.environment(), folder);
    }

    /** Of a deployment, whose services the command does not run. */
    static Storage lakeOf(Shell shell) {
        return lakeOf(
                shell,
                () -> Optional.ofNullable(shell.environment().get("ASSAY_LAKE_ROOT"))
                        .filter(root -> !root.isBlank())
                        .map(Path::of)
                        .orElseThrow(() -> new AssayException(
                                ErrorCode.SETTING_INVALID,
                                "Set ASSAY_LAKE_ROOT or the ASSAY_S3_* variables, as the services have them.")));
    }

    @Override
    public Integer call() throws IOException {
        Backup.Taken taken;
        String masterKey;
        if (shell().remote().isPresent()) {
            Administration postgres = OwnDatabase.administration(shell().settings(), terminal()::note);
            try (Storage lake = lakeOf(shell())) {
                taken = take(postgres, lake, Map.of());
            }
            masterKey = "ingest-service's";
        } else {
            if (folder.toAbsolutePath()
                    .normalize()
                    .startsWith(shell().settings().home())) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        "A backup within the home would be lost with it. Name a folder elsewhere.");
            }
            HomeData home = new HomeData(shell().settings(), terminal()::note);
            taken = home.reading((postgres, root) -> {
                try (Storage lake = lakeOf(shell(), () -> root)) {
                    return take(postgres, lake, home.secrets());
                }
            });
            masterKey = home.masterKeyFile().toString();
        }
        terminal().result(taken, () -> lines(taken, masterKey));
        return DONE;
    }

    private Backup.Taken take(Administration postgres, Storage lake, Map<String, String> secrets) {
        try {
            return new Backup(postgres, lake, terminal()::note).into(folder, secrets);
        } catch (IOException | UncheckedIOException e) {
            throw new AssayException(
                    ErrorCode.STACK_FAILED,
                    "The backup into %s failed: %s. Check its permissions and free space.".formatted(folder, e),
                    e);
        }
    }

    private static List<String> lines(Backup.Taken taken, String masterKey) {
        List<String> lines = new ArrayList<>(List.of(
                "%s holds %s as of %s.".formatted(taken.folder(), count(taken.tables(), "table"), taken.takenAt()),
                "Copied %s of %s, %s of %s."
                        .formatted(
                                count(taken.copied()),
                                count(taken.files(), "file"),
                                size(taken.copiedBytes()),
                                size(taken.bytes()))));
        taken.lost()
                .forEach(
                        table -> lines.add(
                                "A version of " + table
                                        + " lacks a file in the lake, and so in the backup. `assay verify` says whether it is the current one."));
        if (taken.needsMasterKey()) {
            lines.add("The master key (" + masterKey + ") is not in it. Keep a copy apart: a restore needs it.");
        }
        return lines;
    }

    private static String size(long bytes) {
        return String.format(Locale.ROOT, "%,.1f MB", bytes / 1e6);
    }
}
