package dev.assay.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The SQLite file of Temporal's development server, which never migrates one that another version has made. Whatever
 * must go on starts again from PostgreSQL. Such a file is not kept, since no erasure would reach what its histories quote.
 */
record TemporalFile(Path folder) {
    static final String NAME = "temporal.db";

    /** What release 0.1.0 installed, which noted no version. */
    private static final String FIRST_INSTALLED = "1.31.0";

    private static final Pattern SERVER_VERSION = Pattern.compile("Server ([^,)\\s]+)");

    /** Leaves the program a file of its own version, or none. Returns what the user must be told. */
    Optional<String> prepareFor(Programs.Program program) throws IOException {
        Optional<String> version = new Command(List.of(program.path().toString(), "--version"))
                .output()
                .map(SERVER_VERSION::matcher)
                .filter(Matcher::find)
                .map(found -> found.group(1));
        if (version.isEmpty()) {
            return Optional.empty();
        }

        Path note = folder.resolve("version");
        String madeBy = Files.exists(note)
                ? Files.readString(note).strip()
                : program.origin() == Origin.CONDA ? FIRST_INSTALLED : version.get();
        boolean outdated = Files.exists(folder.resolve(NAME)) && !madeBy.equals(version.get());
        if (outdated) {
            // The file itself goes last, so that no journal of it is left for the next one.
            for (String ending : List.of("-journal", "-wal", "-shm", "")) {
                Files.deleteIfExists(folder.resolve(NAME + ending));
            }
        }
        Disk.writePrivately(note, version.get() + "\n");
        return Optional.of(
                        ("Temporal %s cannot use the file of Temporal %s, which was deleted with its workflows' histories."
                                        + " Unfinished runs, notice periods and schedules start again from PostgreSQL.")
                                .formatted(version.get(), madeBy))
                .filter(notice -> outdated);
    }
}
