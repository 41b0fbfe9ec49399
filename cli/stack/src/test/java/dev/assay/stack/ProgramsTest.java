package dev.assay.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramsTest {
    @TempDir
    Path folder;

    private TestHome home;
    private Path bin;

    @BeforeEach
    void makeHome() throws IOException {
        home = new TestHome(folder);
        bin = folder.resolve("bin");
        home.env.put("PATH", bin.toString());
    }

    @Test
    void aFailedInstallFallsThroughToPathWithOneLine() throws IOException {
        home.env.remove("ASSAY_SERVERS");
        home.env.remove("ASSAY_PROGRAMS");
        TestHome.script(bin.resolve("mamba"), "echo 'nothing provides postgresql'; exit 1");
        Path temporal = TestHome.script(bin.resolve("temporal"), "");
        Programs programs = programs();

        assertThat(programs.find("temporal")).contains(new Programs.Program(temporal, Origin.PATH));
        assertThat(programs.find("jaeger-all-in-one")).isEmpty();

        Path log = home.root.resolve("programs/conda.log");
        assertThat(home.progress)
                .hasSize(2)
                .last()
                .asString()
                .contains("mamba could not install", log.toString())
                .hasLineCount(1);
        assertThat(log).hasContent("nothing provides postgresql");
    }

    @Test
    void postgresOfAnotherMajorVersionIsPassedOver() throws IOException {
        home.env.put("ASSAY_SERVERS", "path");
        TestHome.script(bin.resolve("postgres"), "echo 'postgres (PostgreSQL) 15.4 (Debian 15.4-1)'");
        assertThat(programs().postgres(18).origin()).isEqualTo(Origin.EMBEDDED);
        assertThat(home.progress).singleElement().asString().contains("needs PostgreSQL 18, and it is 15");

        Path right = TestHome.script(folder.resolve("later/postgres"), "echo 'postgres (PostgreSQL) 18.1'");
        home.env.put("PATH", bin + File.pathSeparator + right.getParent());
        assertThat(programs().postgres(18)).isEqualTo(new Programs.Program(right.toRealPath(), Origin.PATH));
    }

    @Test
    void anEnvironmentIsInstalledAgainOnlyWhenItsFileChangesOrItMoves() throws IOException {
        Path file = Files.writeString(folder.resolve("reader.yml"), "dependencies: [pyiceberg]");
        assertThat(install(file, "programs")).isEmpty();

        TestHome.script(bin.resolve("conda"), "/bin/mkdir -p \"$5\"");
        Optional<CondaEnvironment> first = install(file, "programs");
        assertThat(install(file, "programs")).isPresent().isEqualTo(first);
        assertThat(home.progress).hasSize(1);

        Files.move(folder.resolve("programs"), folder.resolve("moved"));
        Optional<CondaEnvironment> moved = install(file, "moved");
        assertThat(home.progress).hasSize(2);

        Files.writeString(file, "dependencies: [pyiceberg, pyarrow]");
        assertThat(install(file, "moved")).isPresent().isNotEqualTo(moved);
    }

    private Optional<CondaEnvironment> install(Path file, String into) {
        return CondaEnvironment.install(file, folder.resolve(into), home.env, home.progress::add);
    }

    private Programs programs() {
        return new Programs(StackSettings.fromEnvironment(home.env, home.installation), home.progress::add);
    }
}
