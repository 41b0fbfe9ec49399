package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Catches the ways in which a home that was restored, moved or copied would start and then do harm. */
record RestoredHome(Home home, StackSettings settings) {
    private static final String SCHEME = "file://";

    void refuseIfUnfit() throws IOException {
        if (Files.exists(restoringMark())) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    "The restore into " + home.root()
                            + " did not finish. Nothing was started. Run `assay restore` again.");
        }
        // A copy would read and delete the original's files.
        if (hasMoved()) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    "The tables in " + home.root()
                            + " name their files by another path. Nothing was started. `assay up` mends that.");
        }
        refuseWithoutMasterKey();
    }

    /** Notes what the data depends on from now on. */
    void remember() throws IOException {
        if (Files.notExists(placeFile()) || hasNoTables()) {
            settle();
        }
        if (Files.exists(masterKey()) && Files.notExists(keyMark())) {
            Disk.writePrivately(keyMark(), "");
        }
    }

    /** True too of a home of 0.1.0, whose locations have no scheme. */
    boolean hasMoved() throws IOException {
        return Files.exists(placeFile())
                && !hasNoTables()
                && !Files.readString(placeFile()).equals(SCHEME + home.lake());
    }

    /** Whether the lake that it was copied from is still there. */
    boolean isCopy() throws IOException {
        String place = Files.readString(placeFile());
        Path first = place.startsWith(SCHEME) ? Path.of(place.substring(SCHEME.length())) : Path.of(place, "lake");
        return !place.isEmpty() && !Folders.children(first).isEmpty() && !Files.isSameFile(first, home.lake());
    }

    /** Until it is settled it has moved, even if it is put back. */
    void unsettle() throws IOException {
        Disk.writePrivately(placeFile(), "");
    }

    void settle() throws IOException {
        Disk.writePrivately(placeFile(), SCHEME + home.lake());
    }

    Path restoringMark() {
        return home.root().resolve("restoring");
    }

    /** A new key would be made without a word, and open nothing. */
    private void refuseWithoutMasterKey() {
        if (Files.exists(keyMark())
                && Files.notExists(masterKey())
                && settings.value(ServiceVariables.MASTER_KEY_FILE).isEmpty()) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    ("The master key %s is missing, and no personal data can be read without it. Nothing was started. "
                                    + "Put it back from its backup, or name it in %s. To give that data up, delete %s.")
                            .formatted(masterKey(), ServiceVariables.MASTER_KEY_FILE, keyMark()));
        }
    }

    private boolean hasNoTables() throws IOException {
        return Folders.children(home.lake()).isEmpty();
    }

    private Path placeFile() {
        return home.root().resolve("place");
    }

    private Path masterKey() {
        return home.secretFile(ServiceVariables.MASTER_KEY);
    }

    private Path keyMark() {
        return home.root().resolve("needs-master-key");
    }
}
