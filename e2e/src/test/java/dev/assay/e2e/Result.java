package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** How a command ended. */
record Result(int status, String out, String err) {
    static Result of(List<String> command, Map<String, String> variables, Path directory) {
        try {
            Path errors = Files.createTempFile(directory, "command-", ".err");
            ProcessBuilder builder =
                    new ProcessBuilder(command).directory(directory.toFile()).redirectError(errors.toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("ASSAY_"));
            builder.environment().putAll(variables);
            Process process = builder.start();
            String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Result(process.onExit().join().exitValue(), out, Files.readString(errors));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Result exits(int expected) {
        assertThat(status)
                .as("the exit status, after%n%.4000s%.4000s", out, err)
                .isEqualTo(expected);
        return this;
    }

    /** On either stream. */
    Result says(String... texts) {
        assertThat(out + err).contains(texts);
        return this;
    }

    /** Of a query that printed CSV: its lines without the header. */
    List<String> rows() {
        return exits(0).out().lines().skip(1).toList();
    }

    JsonNode json() {
        return Json.read(out, JsonNode.class);
    }
}
