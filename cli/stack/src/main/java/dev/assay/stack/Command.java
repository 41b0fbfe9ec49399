package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A program with its arguments and all of its environment variables. */
record Command(List<String> words, Map<String, String> variables) {
    private static final Duration QUICK = Duration.ofSeconds(30);

    Command(List<String> words) {
        this(words, Platform.serverVariables());
    }

    Process start(Path folder, Path log) throws IOException {
        Process process = builder()
                .directory(folder.toFile())
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        process.getOutputStream().close();
        return process;
    }

    boolean succeeds(Path folder, Path log, Duration limit) throws IOException {
        return succeeded(start(folder, log), limit);
    }

    /** What a quick command with little to say prints; empty if it fails or can't be run. */
    Optional<String> output() {
        try {
            Process process = builder().start();
            process.getOutputStream().close();
            try (InputStream output = process.getInputStream()) {
                return succeeded(process, QUICK)
                        ? Optional.of(new String(output.readAllBytes(), StandardCharsets.UTF_8).strip())
                        : Optional.empty();
            }
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    static AssayException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new AssayException(ErrorCode.INTERRUPTED, "Interrupted. See what runs with: assay status", cause);
    }

    private ProcessBuilder builder() {
        ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(variables);
        return builder;
    }

    private static boolean succeeded(Process process, Duration limit) {
        try {
            return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS) && process.exitValue() == 0;
        } catch (InterruptedException e) {
            throw interrupted(e);
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }
    }

    @Override
    public String toString() {
        return String.join(" ", words);
    }
}
