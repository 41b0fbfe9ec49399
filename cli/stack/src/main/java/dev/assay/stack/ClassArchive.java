package dev.assay.stack;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The JVM's class-data archives, from which it maps classes instead of parsing and verifying them. They only save
 * time: each is made in the background, and the JVM passes over one that does not fit.
 */
public final class ClassArchive {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    private ClassArchive() {}

    /** Changes with anything about this Java that would make it refuse an archive. */
    public static String thisJava() {
        Path home = Path.of(System.getProperty("java.home"));
        return String.join(
                " ", home.toString(), System.getProperty("java.vm.version"), stamp(home.resolve("lib/modules")));
    }

    /** Starts a main class of this class path at low priority, and lets it outlive this process. */
    public static void inBackground(Class<?> main, List<String> arguments, Path log) throws IOException {
        List<String> words = new ArrayList<>();
        Platform.systemTool("nice").ifPresent(words::add);
        words.addAll(java("-cp", JavaCommand.ownClassPath(), main.getName()));
        words.addAll(arguments);
        command(Platform.detached(words)).start(log.resolveSibling(""), log);
    }

    /** Runs a main class of the jar, and lists the classes that it loaded. */
    public static void record(Path jar, Class<?> main, Path argument, Path list, Path log) throws IOException {
        run(java("-XX:DumpLoadedClassList=" + list, "-cp", jar.toString(), main.getName(), argument.toString()), log);
    }

    /** Archives the listed classes, for a class path that begins with the jar. The archive appears whole or not at all. */
    public static void dump(Path jar, Path list, Path archive, Path log) throws IOException {
        Path draft = archive.resolveSibling(archive.getFileName() + ".draft");
        // The dump needs the default collector to archive the JDK's objects too.
        run(
                List.of(
                        JavaCommand.program(),
                        "-Xshare:dump",
                        "-XX:SharedClassListFile=" + list,
                        "-XX:SharedArchiveFile=" + draft,
                        "-cp",
                        jar.toString()),
                log);
        Folders.makeDurable(draft);
        Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Whether the attempt that wrote this file may be under way, or failed too lately to be repeated. */
    public static boolean isRecent(Path file) {
        return System.currentTimeMillis() - file.toFile().lastModified() < LIMIT.toMillis();
    }

    /** What the JVM compares to tell whether a file has changed. */
    public static String stamp(Path file) {
        return file.toFile().length() + "-" + file.toFile().lastModified();
    }

    private static List<String> java(String... arguments) {
        List<String> words =
                new ArrayList<>(List.of(JavaCommand.program(), "-XX:+UseSerialGC", JavaCommand.QUICK_COMPILER_ONLY));
        words.addAll(List.of(arguments));
        return words;
    }

    private static Command command(List<String> words) {
        return new Command(words, JavaCommand.inUtcAndUtf8(Platform.serverVariables()));
    }

    private static void run(List<String> words, Path log) throws IOException {
        if (!command(words).succeeds(log.resolveSibling(""), log, LIMIT)) {
            throw new IOException("This failed: " + String.join(" ", words));
        }
    }
}
