package dev.assay.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs {@code assay} as a user would, on a home of the benchmark's own. */
record Launcher(Path installation, Path work, int port) {
    /** Returns what it printed. */
    String run(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(installation.resolve("assay").toString()));
        command.addAll(List.of(arguments));
        Path errors = work.resolve("assay-" + Thread.currentThread().getName() + ".err");
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
        builder.environment().clear();
        builder.environment().putAll(variables());
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(
                        "assay " + arguments[0] + " failed:\n" + output + Files.readString(errors));
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.keySet().removeIf(name -> name.startsWith("ASSAY_") && !name.equals("ASSAY_PROGRAMS"));
        variables.put("ASSAY_HOME", work.resolve("home").toString());
        variables.put("ASSAY_PORT", Integer.toString(port));
        return variables;
    }
}
