package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Catches the two ways in which a home that was restored or copied would start and then do harm. */
record RestoredHome(Home home, StackSettings settings) {

    void refuseIfUnfit() throws IOException {
        refuseAnotherPlace();
        refuseWithoutMasterKey();
    }

    /** Notes what the data depends on from now on. */
    void remember() throws IOException {
        if (Files.notExists(placeFile()) || hasNoTables()) {
            Disk.writePrivately(placeFile(), home.root().toString());
        }
        if (Files.exists(masterKey()) && Files.notExists(keyMark())) {
            Disk.writePrivately(keyMark(), "");
        }
    }

    /** A copy would read and delete the original's files. */
    private void refuseAnotherPlace() throws IOException {
        if (Files.notExists(placeFile()) || hasNoTables()) {
            return;
        }
        Path place = Path.of(Files.readString(placeFile()));
        if (Files.notExists(place) || !Files.isSameFile(place, home.root())) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    ("The home %s was made at %s, and its Iceberg tables name their files by that path. Nothing was started. "
                                    + "Move it back, or make that path a link to this folder and set ASSAY_HOME to it.")
                            .formatted(home.root(), place));
        }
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

    private boolean hasNoTables() {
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
