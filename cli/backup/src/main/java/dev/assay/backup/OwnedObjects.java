package dev.assay.backup;

import dev.assay.core.AssayException;
import dev.assay.stack.Administration;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Restores a dump in its own order, and the analysts' objects under their login. Restoring runs what they have put in a
 * constraint or a view, which must neither have an administrator's rights nor hold up the rest.
 */
record OwnedObjects(Administration.Client load, String database, String dump, Consumer<String> progress) {
    /** A line of the dump's list ends with the owner. Their schema itself is the administrator's to make. */
    private static final Pattern OF_ANALYSTS =
            Pattern.compile("\\d+; \\d+ \\d+ (?!SCHEMA |ACL - SCHEMA ).* " + Administration.ANALYST, Pattern.DOTALL);

    void restore(String section) throws IOException {
        Path list = Files.createTempFile("assay-", ".list");
        try {
            load.run("--list", section, "--file=" + list, dump);
            List<String> turn = new ArrayList<>();
            for (String entry : Files.readAllLines(list, StandardCharsets.ISO_8859_1)) {
                if (!turn.isEmpty() && isOfAnalysts(entry) != isOfAnalysts(turn.get(0))) {
                    restore(section, turn, list);
                    turn.clear();
                }
                turn.add(entry);
            }
            restore(section, turn, list);
        } finally {
            Files.delete(list);
        }
    }

    private void restore(String section, List<String> entries, Path list) throws IOException {
        Files.write(list, entries, StandardCharsets.ISO_8859_1);
        if (!isOfAnalysts(entries.get(0))) {
            load.run("--dbname=" + database, "--exit-on-error", section, "--use-list=" + list, dump);
            return;
        }
        try {
            load.runAsAnalyst("--dbname=" + database, section, "--use-list=" + list, dump);
        } catch (AssayException e) {
            if (!String.valueOf(e.getMessage()).contains("errors ignored on restore")) {
                throw e;
            }
            progress.accept("Some of the analysts' own objects are not restored, or not filled. " + e.getMessage());
        }
    }

    private static boolean isOfAnalysts(String entry) {
        return OF_ANALYSTS.matcher(entry).matches();
    }
}
