package dev.assay.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemporalFileTest {
    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void makeFile() throws IOException {
        file = Files.writeString(folder.resolve(TemporalFile.NAME), "histories");
    }

    @Test
    void anotherVersionStartsWithNoFileAndKeepsItsOwn() throws IOException {
        Path journal = Files.createFile(folder.resolve(TemporalFile.NAME + "-wal"));
        assertThat(prepare("1.29.2", Origin.PATH)).isEmpty();
        assertThat(file).exists();

        assertThat(prepare("1.32.0", Origin.PATH).orElseThrow()).contains("1.29.2", "1.32.0", "deleted");
        assertThat(List.of(file, journal)).allMatch(Files::notExists);

        Files.createFile(file);
        assertThat(prepare("1.32.0", Origin.CONDA)).isEmpty();
        assertThat(file).exists();
    }

    @ParameterizedTest
    @CsvSource({"1.31.0, true", "1.32.0, false"})
    void theFileOfTheFirstReleaseIsOfTheVersionThatItInstalled(String version, boolean kept) throws IOException {
        assertThat(prepare(version, Origin.CONDA).isEmpty()).isEqualTo(kept);
        assertThat(Files.exists(file)).isEqualTo(kept);
    }

    private Optional<String> prepare(String version, Origin origin) throws IOException {
        Path program = TestHome.script(
                folder.resolve("bin/temporal"), "echo 'temporal version 1.7.0 (Server " + version + ", UI 2.49.1)'");
        return new TemporalFile(folder).prepareFor(new Programs.Program(program, origin));
    }
}
