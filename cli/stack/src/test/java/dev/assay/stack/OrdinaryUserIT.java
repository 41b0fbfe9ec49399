package dev.assay.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the stack from processes of their own, which give up root if the build has it. */
class OrdinaryUserIT {
    private static final int USER = 65_534;

    private final boolean root = new Command(List.of("id", "-u")).output().equals(Optional.of("0"));

    @TempDir
    Path folder;

    @Test
    void twoCommandsAtOnceStartOneStackThatOutlivesThem() throws IOException, InterruptedException {
        try (TestHome home = new TestHome(folder)) {
            home.env.remove("ASSAY_PROGRAMS");
            home.env.put("PATH", System.getenv("PATH"));
            home.env.put("CLASSPATH", copyClassPath());
            if (root) {
                for (Path path : Disk.tree(folder)) {
                    Files.setAttribute(path, "unix:uid", USER);
                }
            }
            Path output = folder.resolve("output");

            List<Process> both = List.of(
                    command(home, "up").start(folder, output),
                    command(home, "up").start(folder, output));
            for (Process up : both) {
                assertThat(up.waitFor(5, TimeUnit.MINUTES) && up.exitValue() == 0)
                        .as(Files.readString(output))
                        .isTrue();
            }

            assertThat(Files.readAllLines(output))
                    .filteredOn(line -> line.startsWith("Starting"))
                    .hasSize(8);
            assertThat(home.stack().status().healthy()).isTrue();
            assertThat(Files.getOwner(home.root.resolve("postgres/data/postmaster.pid")))
                    .isEqualTo(Files.getOwner(folder));
            assertThat(command(home, "down").succeeds(folder, output, Duration.ofMinutes(5)))
                    .isTrue();
            assertThat(home.stack().status().services()).allMatch(process -> process.pid() == null);
        }
    }

    private Command command(TestHome home, String verb) {
        List<String> words = new ArrayList<>();
        if (root) {
            words.addAll(List.of(
                    TestHome.requireProgram("setpriv"), "--reuid=" + USER, "--regid=" + USER, "--clear-groups"));
        }
        words.addAll(JavaCommand.of(
                        folder,
                        List.of(
                                JavaCommand.QUICK_COMPILER_ONLY,
                                StackCommand.class.getName(),
                                verb,
                                home.installation.toString()),
                        home.env)
                .words());
        return new Command(words, home.env);
    }

    /** Root's own Maven repository may be closed to other users. */
    private String copyClassPath() throws IOException {
        List<String> copies = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            Path source = Path.of(entry);
            Path copy = folder.resolve("lib-" + copies.size());
            List<Path> files = new ArrayList<>(Disk.tree(source));
            Collections.reverse(files);
            for (Path file : files) {
                Files.copy(file, copy.resolve(source.relativize(file)));
            }
            copies.add(copy.toString());
        }
        return String.join(File.pathSeparator, copies);
    }
}
