package dev.assay.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(value = OS.LINUX, disabledReason = "reads /proc")
class ProcessTableTest {
    @TempDir
    Path folder;

    private TestHome home;
    private Path record;
    private ProcessTable.Entry entry;
    private ProcessHandle sleeper;

    @BeforeEach
    void startSleeper() throws IOException {
        home = new TestHome(folder.resolve("original"));
        Home files = new Home(home.root);
        ProcessTable processes = new ProcessTable(files);
        entry = files.changing(line -> {}, () -> {
            processes.start("temporal", new Launch(Origin.PATH, List.of(), () -> new Command(List.of("sleep", "300"))));
            return processes.last("temporal").orElseThrow();
        });
        sleeper = ProcessHandle.of(entry.process().pid()).orElseThrow();
        record = home.root.resolve("run/temporal.json");
    }

    @AfterEach
    void stopSleeper() {
        sleeper.destroy();
    }

    @Test
    void aProcessLeadsASessionOfItsOwnAndIsStoppedOnce() {
        Await.until(() -> stat(sleeper.pid())[3].equals(Long.toString(sleeper.pid())));

        assertThat(home.stack().down()).containsExactly("temporal");
        assertThat(entry.process().isAlive()).isFalse();
        assertThat(home.stack().down()).isEmpty();
    }

    @Test
    void aReusedIdIsNotSignalled() throws IOException {
        ProcessIdentity earlier = new ProcessIdentity(
                sleeper.pid(), ProcessIdentity.of(1).orElseThrow().birth());
        Files.writeString(record, Json.write(new ProcessTable.Entry(earlier, Origin.PATH, entry.folderKey(), 0)));

        assertThat(home.stack().down()).isEmpty();
        assertThat(entry.process().isAlive()).isTrue();
    }

    @Test
    void aDamagedRecordIsNotSignalled() throws IOException {
        for (String damaged : List.of("", "{}", "null", Long.toString(sleeper.pid()))) {
            Files.writeString(record, damaged);
            assertThat(home.stack().down()).isEmpty();
        }
        assertThat(entry.process().isAlive()).isTrue();
    }

    @Test
    void aCopyOfAHomeDoesNotStopTheOriginal() throws IOException {
        TestHome copy = new TestHome(folder.resolve("copy"));
        new Home(copy.root).changing(line -> {}, () -> Files.copy(record, copy.root.resolve("run/temporal.json")));

        assertThat(copy.stack().down()).isEmpty();
        assertThat(entry.process().isAlive()).isTrue();
    }

    @Test
    void aZombieIsDead() throws IOException {
        Process parent = new ProcessBuilder("sh", "-c", "sleep 300 & exec sleep 301").start();
        try {
            Await.until(() -> parent.children().findAny().isPresent()
                    && !parent.info().commandLine().orElse("exec").contains("exec"));
            ProcessHandle child = parent.children().findFirst().orElseThrow();
            ProcessIdentity identity = ProcessIdentity.of(child.pid()).orElseThrow();

            child.destroyForcibly();
            Await.until(() -> stat(child.pid())[0].equals("Z"));

            assertThat(identity.isAlive()).isFalse();
        } finally {
            parent.destroy();
        }
    }

    /** State, parent, group, session and so on. */
    private static String[] stat(long pid) {
        String line =
                new Command(List.of("cat", "/proc/" + pid + "/stat")).output().orElseThrow();
        return line.substring(line.lastIndexOf(')') + 2).split(" ");
    }
}
