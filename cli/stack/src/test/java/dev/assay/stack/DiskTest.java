package dev.assay.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskTest {
    @TempDir
    Path folder;

    @Test
    void theNameOfEachNewFolderIsSynced() throws IOException {
        assertThat(Syncs.during(() -> Disk.createPrivateFolder(folder.resolve("home/secrets"))))
                .containsExactlyInAnyOrder(folder, folder.resolve("home"));
    }

    @Test
    void aReplacedSecretIsSyncedUnderItsNameAndThenItsFolder() throws IOException {
        Path key = Files.writeString(folder.resolve("master-key"), "old");

        assertThat(Syncs.during(() -> Disk.writePrivately(key, "new"))).endsWith(key, folder);
    }
}
