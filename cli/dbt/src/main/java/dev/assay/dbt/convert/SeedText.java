package dev.assay.dbt.convert;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.assay.dbt.translate.Unconvertible;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Respells the few things in a seed that Assay would read otherwise than dbt. Every other byte stays. */
final class SeedText {
    private SeedText() {}

    /** The file itself if it has none. */
    static Path asDbtReadsIt(Path file, char delimiter, Path scratch) {
        try {
            String text = Files.readString(file, ISO_8859_1);
            int headerEnd = text.indexOf('\n') + 1;
            // Quotes within a name are for dbt's CREATE TABLE.
            String header = text.substring(0, headerEnd).replaceAll("\"\"\"([^\"]+)\"\"\"", "\"$1\"");
            // A line of delimiters alone is a row of NULLs to dbt, and blank to Assay unless a cell is quoted.
            String rows = Pattern.compile(
                            "\"[^\"]*+\"|(?m)^(" + Pattern.quote(String.valueOf(delimiter)) + "++\\r?)$",
                            Pattern.UNIX_LINES)
                    .matcher(text.substring(headerEnd))
                    .replaceAll(found -> found.group(1) == null ? "$0" : "\"\"$0");
            return text.equals(header + rows)
                    ? file
                    : Files.writeString(Files.createTempFile(scratch, "seed-", ".csv"), header + rows, ISO_8859_1);
        } catch (IOException e) {
            throw new Unconvertible("Its file cannot be read: " + e.getMessage(), e);
        }
    }
}
