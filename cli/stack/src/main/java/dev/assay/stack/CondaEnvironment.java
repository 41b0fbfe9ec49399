package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The packages of an environment file, installed by micromamba, mamba or conda. */
public record CondaEnvironment(Path prefix) {
    private static final Duration INSTALL_LIMIT = Duration.ofMinutes(20);

    /**
     * Installs the file's packages in a subfolder, unless they are there already. Safe beside other threads and processes.
     *
     * @param variables the installer's environment, whose PATH is searched for it
     * @return empty if the packages are not there and there is no installer
     * @throws AssayException if the installer fails; the message's first line names its log
     */
    public static Optional<CondaEnvironment> install(
            Path environmentFile, Path folder, Map<String, String> variables, Consumer<String> progress) {
        Path file = environmentFile.toAbsolutePath();
        Path parent = folder.toAbsolutePath();
        try {
            // A changed file gets a new folder, because servers may be running from the old one.
            String name = "conda-"
                    + UUID.nameUUIDFromBytes(Files.readAllBytes(file))
                            .toString()
                            .substring(0, 8);
            CondaEnvironment environment = new CondaEnvironment(parent.resolve(name));
            if (environment.isComplete()) {
                return Optional.of(environment);
            }
            Optional<Path> installer = Stream.of("micromamba", "mamba", "conda")
                    .flatMap(program -> Platform.onPath(program, variables))
                    .findFirst();
            if (installer.isEmpty()) {
                return Optional.empty();
            }
            return FolderLock.holding(parent, () -> progress.accept("Waiting for another install in " + parent), () -> {
                if (!environment.isComplete()) {
                    progress.accept("Installing %s from conda-forge with %s (once)"
                            .formatted(file.getFileName(), installer.get().getFileName()));
                    environment.create(installer.get(), file, parent, variables);
                }
                return Optional.of(environment);
            });
        } catch (IOException e) {
            throw new AssayException(
                    ErrorCode.STACK_FAILED, "Could not install %s in %s: %s".formatted(file, parent, e), e);
        }
    }

    /** Where the environment has a program, if it has it. */
    public Path program(String name) {
        return Platform.executable(prefix.resolve(Platform.WINDOWS ? "Library/bin" : "bin"), name);
    }

    private void create(Path installer, Path file, Path folder, Map<String, String> variables) throws IOException {
        Disk.deleteTree(prefix);
        LogTail tail = LogTail.fromNow(folder.resolve("conda.log"));
        List<String> words = List.of(
                installer.toString(),
                "env",
                "create",
                "--yes",
                "--prefix",
                prefix.toString(),
                "--file",
                file.toString());
        if (!new Command(words, variables).succeeds(folder, tail.log(), INSTALL_LIMIT)) {
            throw tail.failure(installer.getFileName() + " could not install " + file.getFileName());
        }
        Disk.writePrivately(stamp(), prefix.toRealPath().toString());
    }

    /** Conda writes the prefix into its programs, so an environment that was moved must be made again. */
    private boolean isComplete() throws IOException {
        return Files.isReadable(stamp())
                && Files.readString(stamp()).equals(prefix.toRealPath().toString());
    }

    private Path stamp() {
        return prefix.resolve("installed-at");
    }
}
