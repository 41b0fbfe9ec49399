package dev.assay.stack;

import org.junit.jupiter.api.io.TempDir;
import java.nio.file.Path;
import java.nio.file.Files;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;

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
