package dev.assay.stack;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The program that keeps a home's logs short while its stack runs. The servers hold their logs open and cannot be asked to
 * open them again, so a log is copied and then emptied; they append, and so go on at its start.
 */
final class LogRotation {
    static final String NAME = "log-rotation";
    static final long LARGEST_BYTES = 20_000_000;

    private static final int COPIES = 3;
    private static final Duration PAUSE = Duration.ofSeconds(10);

    private LogRotation() {}

    static Launch launch(Home home) {
        return new Launch(Origin.BUILD, List.of(), () -> {
            Map<String, String> variables = Platform.serverVariables();
            variables.put("CLASSPATH", JavaCommand.ownClassPath());
            String logs = Objects.requireNonNull(home.log(NAME).getParent()).toString();
            return JavaCommand.of(
                    home.scratch(NAME),
                    List.of("-Xms8m", "-Xmx16m", "-Xint", LogRotation.class.getName(), logs),
                    variables);
        });
    }

    /** Takes the folder of the logs, and ends if that is deleted. */
    public static void main(String[] arguments) throws InterruptedException {
        for (Path logs = Path.of(arguments[0]); Files.isDirectory(logs); Thread.sleep(PAUSE.toMillis())) {
            for (Path log : Folders.children(logs)) {
                try {
                    if (log.toString().endsWith(".log") && Files.size(log) > LARGEST_BYTES) {
                        rotate(log);
                    }
                } catch (IOException e) {
                    System.err.println(Instant.now() + " " + log + " was not rotated, and is tried again: " + e);
                }
            }
        }
    }

    static void rotate(Path log) throws IOException {
        // A copy that failed, as on a full disk, has left its place free, and the older ones need not move again.
        if (Files.exists(copy(log, 1))) {
            for (int number = COPIES - 1; number >= 1; number--) {
                if (Files.exists(copy(log, number))) {
                    Files.move(copy(log, number), copy(log, number + 1), StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
        try (FileChannel lines = FileChannel.open(log, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            Files.copy(Channels.newInputStream(lines), copy(log, 1));
            lines.truncate(0);
        } catch (IOException e) {
            Files.deleteIfExists(copy(log, 1));
            throw e;
        }
    }

    private static Path copy(Path log, int number) {
        return log.resolveSibling(log.getFileName() + "." + number);
    }
}
