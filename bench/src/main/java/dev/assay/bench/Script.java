package dev.assay.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A file of SQL, with each statement on one line. A SELECT of its own is the script's check, and is left out. */
record Script(List<String> statements) {
    static Script read(Path file) throws IOException {
        return new Script(
                Stream.of(Files.readString(file).replaceAll("(?m)^--.*", "").split(";\\s*\n"))
                        .map(statement -> statement.strip().replace('\n', ' '))
                        .filter(statement -> !statement.isEmpty() && !statement.startsWith("SELECT"))
                        .toList());
    }
}
