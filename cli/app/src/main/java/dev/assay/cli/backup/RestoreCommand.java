package dev.assay.cli.backup;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.privacy.ErasureList;
import dev.assay.api.runs.Run;
import dev.assay.backup.Restore;
import dev.assay.cli.runs.Verifier;
import dev.assay.cli.runs.VerifyCommand;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.Terminal;
import dev.assay.cli.shell.UserFiles;
import dev.assay.cli.stack.UpCommand;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.stack.Administration;
import dev.assay.stack.HomeData;
import dev.assay.stack.OwnDatabase;
import dev.assay.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Fill a new ASSAY_HOME from a backup, start it, replay later erasures, and verify it.")
public final class RestoreCommand extends Subcommand {
    private static final String KEYLESS =
            "Nothing was verified. Without the master key, datasets with personal data can only be read from silver on, or purged. Check the others with `assay verify TABLE`.";

    @Parameters(paramLabel = "DIR", description = "What `assay backup` made. It is only read.")
    Path folder;

    @Option(names = "--master-key", paramLabel = "FILE", description = "The master key, which no backup holds.")
    @Nullable
    Path masterKey;

    @Option(names = "--no-master-key", description = "It is lost: restore datasets with personal data only to be read.")
    boolean noMasterKey;

    @Option(
            names = "--erasures",
            paramLabel = "FILE",
            description = "The newest list from `assay erasures list`, or the folder of a later backup.")
    @Nullable
    Path erasures;

    @Option(names = "--no-later-erasures", description = "Nobody has been erased since the backup was taken.")
    boolean noLaterErasures;

    /** @param verified empty for a deployment, whose services are the operator's to start, and with no master key */
    record Restored(Instant takenAt, int tables, List<Run> erasures, List<Verification> verified) {}

    @Override
    public Integer call() throws IOException {
        try (Restore backup = Restore.from(folder, terminal()::note)) {
            Optional<ErasureList> later = Optional.ofNullable(erasures).map(ErasuresCommand::read);
            later.ifPresent(list -> list.requireOf(backup.installation()));
            Optional<String> keys = Optional.ofNullable(masterKey).map(UserFiles::text);
            boolean keyless = refuseIfIncomplete(backup, keys, later);
            backup.requireWhole();
            return shell().remote().isPresent()
                    ? intoDeployment(backup, later)
                    : intoHome(backup, keys, later, keyless);
        }
    }

    /** Names all that is missing at once. Says whether the restore is to do without a master key that it needs. */
    private boolean refuseIfIncomplete(Restore backup, Optional<String> given, Optional<ErasureList> later) {
        Optional<String> named = Optional.ofNullable(shell().environment().get("ASSAY_MASTER_KEY_FILE"))
                .filter(file -> !file.isBlank())
                .map(file -> UserFiles.text(Path.of(file)));
        // The setting comes first, as it does for ingest-service.
        Optional<String> keys = named.or(() -> given);
        List<String> lacking = backup.masterKeysNotIn(keys.orElse(""));
        List<String> needs = new ArrayList<>();
        if (!lacking.isEmpty() && keys.isPresent()) {
            needs.add((named.isPresent() ? "ASSAY_MASTER_KEY_FILE" : masterKey) + " lacks the master key "
                    + String.join(" and ", lacking)
                    + ", which the backup needs. Give the file as it was then, or later.");
        } else if (!lacking.isEmpty() && !noMasterKey) {
            needs.add("The backup holds sealed data. Give --master-key FILE, a copy of the home's secrets/master-key.");
        }
        if (!lacking.isEmpty()
                && noMasterKey
                && later.filter(list -> !ErasuresCommand.read(folder).erasures().containsAll(list.erasures()))
                        .isPresent()) {
            needs.add(
                    "Without the master key nobody can be erased, so the people on that list would be back in silver and gold. Find the key; or give --no-later-erasures"
                            + " instead of the list, and then remove each dataset with personal data, and its models, with --purge.");
        }
        if (backup.holdsPeople() && erasures == null && !noLaterErasures) {
            needs.add(
                    "Whoever was erased after " + backup.takenAt()
                            + " would come back. Give --erasures FILE, with the newest list from `assay erasures list` or a later backup's folder; or --no-later-erasures.");
        }
        if (!needs.isEmpty()) {
            throw new AssayException(ErrorCode.BAD_REQUEST, String.join("\n", needs) + "\nNothing was changed.");
        }
        return !lacking.isEmpty();
    }

    private int intoDeployment(Restore backup, Optional<ErasureList> later) throws IOException {
        Administration postgres = OwnDatabase.administration(shell().settings(), terminal()::note);
        try (Storage lake = BackupCommand.lakeOf(shell())) {
            Restored restored =
                    new Restored(backup.takenAt(), backup.into(postgres, lake, later), List.of(), List.of());
            terminal()
                    .result(
                            restored,
                            () -> List.of(
                                    headline(restored, postgres.url()),
                                    "Start the services, with a new namespace in Temporal. Then run "
                                            + (erasures == null
                                                    ? ""
                                                    : "`assay erasures replay " + erasures
                                                            + "`, which waits for them, and ")
                                            + "`assay verify`."));
        }
        return DONE;
    }

    private int intoHome(Restore backup, Optional<String> keys, Optional<ErasureList> later, boolean keyless) {
        int tables = new HomeData(shell().settings(), terminal()::note)
                .restoring(new HomeData.Secrets(backup.secrets(), keys), (postgres, root) -> {
                    try (Storage lake = BackupCommand.lakeOf(shell(), () -> root)) {
                        return backup.into(postgres, lake, later);
                    }
                });
        terminal().note("The data is restored. If the rest fails, go on with `assay up` and `assay verify`.");
        UpCommand.start(shell());
        List<Run> erased =
                later.map(list -> ErasuresCommand.replay(shell(), list)).orElse(List.of());
        Verifier verifier = new Verifier(shell());
        verifier.awaitRuns();
        Restored restored = new Restored(backup.takenAt(), tables, erased, keyless ? List.of() : verifier.verify(null));
        terminal().result(restored, () -> {
            List<String> lines = new ArrayList<>(
                    List.of(headline(restored, shell().settings().home())));
            later.ifPresent(list -> lines.addAll(ErasuresCommand.lines(list, erased)));
            lines.addAll(keyless ? List.of(KEYLESS) : VerifyCommand.lines(restored.verified()));
            return lines;
        });
        return restored.verified().stream().anyMatch(Verification::failed) ? SAID_NO : ErasuresCommand.status(erased);
    }

    private static String headline(Restored restored, Object place) {
        return "Restored %s into %s, as of %s."
                .formatted(Terminal.count(restored.tables(), "table"), place, restored.takenAt());
    }
}
