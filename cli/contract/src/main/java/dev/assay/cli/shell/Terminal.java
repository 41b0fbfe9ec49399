package dev.assay.cli.shell;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.assay.api.Problem;
import dev.assay.core.AssayException;
import dev.assay.core.Json;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Results go to standard output, as text or as JSON; progress, warnings and errors go to standard error. */
public final class Terminal {
    public static final String CLEAR_LINE = "\r\033[K";

    /** What could move the cursor, recolour the screen or reorder the text around it. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n]]");

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean interactive;
    private boolean json;

    private record Failure(
            String status,
            Problem error,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String runId) {}

    public Terminal(OutputStream out, OutputStream err, boolean interactive) {
        this.out = new PrintWriter(out, false, StandardCharsets.UTF_8);
        this.err = new PrintWriter(err, true, StandardCharsets.UTF_8);
        this.interactive = interactive;
    }

    public static Terminal ofThisProcess() {
        return new Terminal(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Boolean.getBoolean("assay.terminal"));
    }

    public static String printable(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        switch (found.group()) {
                            case "\t" -> "\\t";
                            case "\r" -> "\\r";
                            default ->
                                String.format(Locale.ROOT, "\\u%04x", (int)
                                        found.group().charAt(0));
                        }));
    }

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** {@code 1 row}, {@code 1,200 rows}. */
    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public void printJson(boolean on) {
        json = on;
    }

    public boolean printsJson() {
        return json;
    }

    public boolean isInteractive() {
        return interactive;
    }

    public PrintWriter out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    public void result(Object value, Supplier<List<String>> text) {
        if (json) {
            json(value);
        } else {
            text(text.get());
        }
    }

    /** Left out under {@code --json}. */
    public void text(List<String> lines) {
        if (!json) {
            lines.forEach(line -> out.println(printable(line).stripTrailing()));
            out.flush();
        }
    }

    public void note(String line) {
        err.println(printable(line));
    }

    public void error(AssayException failure) {
        out.flush();
        note("error: " + failure.getMessage());
        if (json) {
            json(new Failure(
                    "failed",
                    Problem.of(failure.code(), failure.getMessage()),
                    failure instanceof WaitBroken broken ? broken.runId() : null));
        }
    }

    public void flush() {
        out.flush();
        err.flush();
    }

    private void json(Object value) {
        try {
            out.println(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
