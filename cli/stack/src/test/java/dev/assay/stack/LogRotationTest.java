package dev.assay.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogRotationTest {
    @TempDir
    Path folder;

    @Test
    void theNewestCopiesAreKeptAndAWriterGoesOnAtTheStart() throws IOException {
        Path log = folder.resolve("postgres.log");
        try (OutputStream server = Files.newOutputStream(log, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            for (char line = 'a'; line <= 'e'; line++) {
                server.write(line);
                LogRotation.rotate(log);
            }
            server.write('f');
        }

        assertThat(Folders.children(folder)).map(Files::readString).containsExactly("f", "e", "d", "c");
        assertThat(new LogTail(log, 100).failure("It stopped")).hasMessageEndingWith("  f");
    }

    @Test
    void aLogIsRotatedWhileAProcessRunsAndNothingIsLeftRunningAfterIt() throws IOException {
        Home files;
        ProcessTable processes;
        try (TestHome home = new TestHome(folder)) {
            files = new Home(home.root);
            processes = new ProcessTable(files);
            String chatter = "head -c " + (LogRotation.LARGEST_BYTES + 1) + " /dev/zero; exec sleep 300";
            files.changing(line -> {}, () -> {
                processes.start(
                        "temporal",
                        new Launch(Origin.PATH, List.of(), () -> new Command(List.of("sh", "-c", chatter))));
                return true;
            });

            Path copy = home.root.resolve("logs/temporal.log.1");
            Await.until(
                    () -> Files.exists(copy) && files.log("temporal").toFile().length() == 0);
            assertThat(copy).hasSize(LogRotation.LARGEST_BYTES + 1);
            assertThat(processes.running(LogRotation.NAME)).isPresent();
        }

        assertThat(processes.running(LogRotation.NAME)).isEmpty();
    }
}
