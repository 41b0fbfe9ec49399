package dev.assay.bench;

import dev.assay.core.Folders;
import dev.assay.stack.CondaEnvironment;
import dev.assay.stack.LocalStack;
import dev.assay.stack.StackSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Runs {@code assay} as a user would, on one home. */
record Launcher(Path installation, Path work, Path home, int port) {
    /** The stack has this from its start, for the source that {@link Bank} is. */
    static final String BANK_VARIABLE = "BANK_PASSWORD";

    static final String BANK_PASSWORD = UUID.randomUUID().toString();

    private static final int PORTS = 20;

    /** Whether the stack is somebody else's, with datasets of its own. */
    boolean isBorrowed() {
        return !home.startsWith(work);
    }

    /** Another installation's, on a home and ports of its own. */
    Launcher beside(Path other) {
        Path folder = Folders.create(work.resolve("other"));
        return new Launcher(other, folder, folder.resolve("home"), port + PORTS);
    }

    /** That of an environment file of the installation, from conda-forge. */
    Path python(String environment) {
        return program(environment, "python");
    }

    Path program(String environment, String name) {
        Path programs = Path.of(variables()
                .getOrDefault(
                        "ASSAY_PROGRAMS",
                        installation.resolve("bench/target/programs").toString()));
        return CondaEnvironment.install(installation.resolve(environment), programs, variables(), line -> {})
                .orElseThrow(
                        () -> new IllegalStateException(environment + " needs conda-forge. Put micromamba on PATH."))
                .program(name);
    }

    LocalStack stack() {
        return new LocalStack(StackSettings.fromEnvironment(variables(), installation));
    }

    /** Returns what it printed. */
    String run(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(installation.resolve("assay").toString()));
        command.addAll(List.of(arguments));
        return execute(command);
    }

    String execute(List<String> command) {
        Path errors = work.resolve("assay-" + Thread.currentThread().getName() + ".err");
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
        builder.environment().clear();
        builder.environment().putAll(variables());
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(
                        String.join(" ", command.subList(0, 2)) + " failed:\n" + output + Files.readString(errors));
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.keySet().removeIf(name -> name.startsWith("ASSAY_") && !name.equals("ASSAY_PROGRAMS"));
        variables.put(BANK_VARIABLE, BANK_PASSWORD);
        variables.put("ASSAY_HOME", home.toString());
        variables.put("ASSAY_PORT", Integer.toString(port));
        return variables;
    }
}
