package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The part of a log that one run of a program wrote. */
record LogTail(Path log, long start) {
    private static final int LINES = 15;
    private static final int BYTES = 64 * 1024;
    private static final Pattern BAD_SETTING = Pattern.compile(
            ".*config property (assay\\S+) with the config value (\".*\") threw an Exception whilst being converted (.*)");

    static LogTail fromNow(Path log) throws IOException {
        return new LogTail(log, Files.exists(log) ? Files.size(log) : 0);
    }

    AssayException failure(String what) throws IOException {
        List<String> lines = lastLines();
        String ending = lines.isEmpty() ? "It has nothing from this run." : "It ends:\n  " + String.join("\n  ", lines);
        return new AssayException(ErrorCode.STACK_FAILED, what + ". Its log is " + log + "\n" + ending);
    }

    /** Leaves out a stack trace's frames, which would crowd out its causes. */
    private List<String> lastLines() throws IOException {
        if (Files.notExists(log)) {
            return List.of();
        }
        long size = Files.size(log);
        try (InputStream bytes = Files.newInputStream(log)) {
            // A log that is shorter than it was has been rotated.
            bytes.skipNBytes(Math.max(start > size ? 0 : start, size - BYTES));
            List<String> lines = new String(bytes.readNBytes(BYTES), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.matches("\\s+(at .*|\\.\\.\\. \\d+ more)"))
                    .map(LogTail::byVariable)
                    .toList();
            return lines.subList(Math.max(0, lines.size() - LINES), lines.size());
        }
    }

    /** Quarkus names a wrong setting by its property, and the user has set a variable. */
    private static String byVariable(String line) {
        Matcher bad = BAD_SETTING.matcher(line);
        return bad.matches()
                ? bad.group(1).toUpperCase(Locale.ROOT).replaceAll("[.-]", "_") + " is " + bad.group(2) + ". "
                        + bad.group(3)
                : line;
    }
}
