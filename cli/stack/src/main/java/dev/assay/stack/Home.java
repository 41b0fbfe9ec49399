package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The folder that holds everything of one stack. */
record Home(Path root) {
    static final int FORMAT = 1;

    private static final String FORMAT_FILE = "format";
    private static final int SECRET_BYTES = 32;

    /** Runs work that only reads the home. */
    <T> T reading(FolderLock.Work<T> work) {
        try {
            refuseNewerFormat();
            return work.run();
        } catch (IOException | UncheckedIOException e) {
            throw new AssayException(
                    ErrorCode.STACK_FAILED,
                    "Could not use the home %s: %s. Check its permissions and free space, or set ASSAY_HOME to another folder."
                            .formatted(root, e),
                    e);
        }
    }

    /** Runs work that changes the home, after making it if need be, while nobody else changes it. */
    <T> T changing(Consumer<String> progress, FolderLock.Work<T> work) {
        return reading(() -> {
            refuseForeignFolder();
            return FolderLock.holding(root, () -> progress.accept("Waiting for another command on " + root), () -> {
                create();
                return work.run();
            });
        });
    }

    boolean exists() {
        return !Files.notExists(root.resolve(FORMAT_FILE)) && Files.isDirectory(root);
    }

    Path log(String name) {
        return root.resolve("logs").resolve(name + ".log");
    }

    Path processRecords() {
        return root.resolve("run");
    }

    /** The same by whichever link the home is reached, since tables name their files by it. */
    Path lake() throws IOException {
        return (Files.exists(root) ? root.toRealPath() : root).resolve("lake");
    }

    /** Where a server keeps its data. */
    Path data(String server) {
        return root.resolve(server);
    }

    Path scratch(String name) {
        return root.resolve("tmp").resolve(name);
    }

    /** Empty if the home was never started. */
    Optional<Addresses> addresses() throws IOException {
        if (!exists() || Files.notExists(addressesFile())) {
            return Optional.empty();
        }
        return Optional.of(Json.read(Files.readString(addressesFile()), Addresses.class));
    }

    void remember(Addresses addresses) throws IOException {
        Disk.writePrivately(addressesFile(), Json.write(addresses));
    }

    String token() throws IOException {
        return secret("token");
    }

    String secret(String name) throws IOException {
        String secret = Files.readString(secretFile(name)).strip();
        if (secret.isEmpty()) {
            throw new AssayException(
                    ErrorCode.STACK_FAILED,
                    secretFile(name) + " is empty. Put the secret back, or delete the file to get a new one.");
        }
        return secret;
    }

    /** Makes the secret if it is missing, so call it only while changing the home. */
    String ensureSecret(String name) throws IOException {
        if (Files.notExists(secretFile(name))) {
            Disk.writePrivately(secretFile(name), newSecret() + "\n");
        }
        return secret(name);
    }

    static String newSecret() {
        byte[] random = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    Path secretFile(String name) {
        return root.resolve("secrets").resolve(name);
    }

    private Path addressesFile() {
        return root.resolve("addresses.json");
    }

    private void create() throws IOException {
        if (!exists()) {
            Disk.writePrivately(root.resolve(FORMAT_FILE), FORMAT + "\n");
        }
        if (Files.notExists(root.resolve(".gitignore"))) {
            Files.writeString(root.resolve(".gitignore"), "*\n");
        }
        for (String folder : List.of("secrets", "logs", "run", "tmp", "lake")) {
            Disk.createPrivateFolder(root.resolve(folder));
        }
        ensureSecret("token");
    }

    private void refuseNewerFormat() throws IOException {
        if (!exists()) {
            return;
        }
        String format = Files.readString(root.resolve(FORMAT_FILE)).strip();
        if (!format.equals(Integer.toString(FORMAT))) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    ("The home %s has format %s, and this Assay knows only format %d. Nothing was changed. "
                                    + "Use the newer Assay that made it, or set ASSAY_HOME to another folder.")
                            .formatted(root, format, FORMAT));
        }
    }

    /** A home is hidden from git and has folders emptied, which must not happen to someone's own files. */
    private void refuseForeignFolder() throws IOException {
        if (!Files.isDirectory(root)) {
            return;
        }
        Optional<String> foreign;
        try (Stream<Path> entries = Files.list(root)) {
            foreign = entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> !name.matches(FolderLock.FILE + "|logs|lost\\+found|format\\..*\\.draft"))
                    .findFirst();
        }
        if (foreign.isPresent() && !exists()) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    "%s is not an Assay home, and it holds other files, such as %s. Set ASSAY_HOME to a new or empty folder."
                            .formatted(root, foreign.get()));
        }
    }
}
