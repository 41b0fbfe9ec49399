package dev.assay.cli;

import dev.assay.core.Folders;
import dev.assay.stack.ClassArchive;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Keeps the class-data archive that the launcher gives to the JVM in step with the jar and with Java. */
public final class QuickStart {
    private static final String ARCHIVE = "cli.jsa";

    private QuickStart() {}

    /** Has the archive made again in the background, once for each build and Java. */
    public static void keepUp(Path installation) {
        String cache = System.getProperty("assay.cache", "");
        if (cache.isEmpty()) {
            return;
        }
        Path folder = Path.of(cache).toAbsolutePath();
        Path attempt = folder.resolve("cli.attempt");
        String identity = String.join(" ", ClassArchive.thisJava(), jar().toString(), ClassArchive.stamp(jar()));
        try {
            boolean tried = Files.exists(attempt) && Files.readString(attempt).equals(identity);
            if (tried && (Files.exists(folder.resolve(ARCHIVE)) || ClassArchive.isRecent(attempt))) {
                return;
            }
            Files.createDirectories(folder);
            Files.writeString(attempt, identity);
            // With an archive that does not fit, the JVM would do without the JDK's own as well.
            Files.deleteIfExists(folder.resolve(ARCHIVE));
            Files.deleteIfExists(log(folder));
            ClassArchive.inBackground(
                    QuickStart.class,
                    List.of(folder.toString(), installation.toAbsolutePath().toString()),
                    log(folder));
        } catch (IOException | UncheckedIOException e) {
            // A folder that cannot be written costs only time.
        }
    }

    /** Takes the cache and the installation, and makes the archive. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Folders.create(Path.of(arguments[0]));
        try (FileChannel turn =
                FileChannel.open(folder.resolve("cli.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            turn.lock();
            Path list = folder.resolve("cli.classes");
            ClassArchive.record(jar(), DryRun.class, Path.of(arguments[1]), list, log(folder));
            ClassArchive.dump(jar(), list, folder.resolve(ARCHIVE), log(folder));
        }
    }

    private static Path jar() {
        return Path.of(System.getProperty("java.class.path")).toAbsolutePath();
    }

    private static Path log(Path folder) {
        return folder.resolve("cli.log");
    }
}
