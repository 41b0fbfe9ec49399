package dev.assay.ingest.sources.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.sources.Place;
import dev.assay.sources.DropRoots;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DropFolderTest {
    @TempDir
    Path top;

    private Path write(String name) throws IOException {
        Files.createDirectories(top.resolve(name).getParent());
        return Files.writeString(top.resolve(name), "id\n1\n");
    }

    private DropRoots roots() {
        return DropRoots.fromEnvironment(Map.of(
                DropRoots.VARIABLE,
                top.resolve("drop").toString(),
                "ASSAY_HOME",
                top.resolve("drop/home").toString()));
    }

    private DropFolder folder(String path, String pattern, Duration settle) {
        return new DropFolder(new Place.Folder(top.resolve(path).toString(), pattern, settle), roots());
    }

    @Test
    void itListsDataOldestFirstAndFollowsNoLink() throws IOException {
        for (String name : List.of(
                "b c.csv",
                ".b.csv.x7",
                "~$b.xlsx",
                "_SUCCESS",
                "c.csv.part",
                "d.CSV.tmp",
                "_temporary/e.csv",
                "f.json")) {
            write("drop/in/" + name);
        }
        Files.setLastModifiedTime(write("drop/in/2026/z.csv"), FileTime.fromMillis(0));
        Files.createSymbolicLink(top.resolve("drop/in/link.csv"), write("outside/secret.csv"));
        Files.createSymbolicLink(top.resolve("drop/in/linked"), top.resolve("outside"));

        assertThat(folder("drop/in", "*.csv", Duration.ZERO).files())
                .map(DroppedFile::name)
                .containsExactly("2026/z.csv", "b c.csv");
        assertThat(folder("drop/in", null, Duration.ZERO).files()).hasSize(3);
        assertThatThrownBy(folder("drop/in/linked", null, Duration.ZERO)::files)
                .hasMessageContaining("operator allows");
        assertThatThrownBy(folder("drop/gone", null, Duration.ZERO)::files).hasMessageContaining("does not exist");
    }

    @Test
    void aFolderMustBeUnderARootAndApartFromTheHome() {
        assertThat(roots().resolve("orders", null)).isEqualTo(top.resolve("drop/orders"));
        assertThat(roots().resolve("drop/orders", top.toString())).isEqualTo(top.resolve("drop/orders"));
        assertThatThrownBy(() -> roots().resolve("../drop-too", null)).hasMessageContaining("ASSAY_DROP_ROOTS");
        assertThatThrownBy(() -> roots().resolve("home/secrets", null)).hasMessageContaining("secrets");
        assertThatThrownBy(() -> roots().resolve(".", null)).hasMessageContaining("overlaps");
        assertThatThrownBy(() -> DropRoots.fromEnvironment(Map.of()).resolve("orders", null))
                .hasMessageContaining("none is");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFileIsFinishedOnceItHasSettledAndNobodyWritesIt() throws IOException {
        Path file = Files.setLastModifiedTime(write("drop/in/a.csv"), FileTime.fromMillis(0));
        DropFolder folder = folder("drop/in", null, Duration.ofHours(1));
        List<DroppedFile> files = folder.files();
        Instant later = Instant.now().plus(Duration.ofHours(2));

        assertThat(folder.finished(files, Instant.now())).isEmpty();
        try (InputStream reader = Files.newInputStream(file)) {
            assertThat(folder.finished(files, later)).isEqualTo(files);
        }
        try (OutputStream writer = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
            assertThat(folder.finished(files, later)).isEmpty();
            writer.write('2');
        }
        assertThat(files.get(0).isUnchanged()).isFalse();
    }
}
