package dev.assay.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.Cancellation;
import dev.assay.core.Zone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds of every storage. */
abstract class StorageSuite {
    @TempDir
    Path temporary;

    Storage storage;
    String folder;

    abstract Storage open();

    @BeforeEach
    void begin() {
        storage = open();
        folder = storage.root(Zone.BRONZE) + "/" + UUID.randomUUID();
    }

    @AfterEach
    void end() {
        storage.close();
    }

    String put(String name, String content) {
        storage.write(folder + "/" + name, file -> Files.writeString(file, content));
        return folder + "/" + name;
    }

    @Test
    void aFolderEndsAtItsSlash() {
        String inside = put("orders/data/a", "one");
        String beside = put("orders_v1/data/a", "three");

        assertThat(storage.list(folder + "/orders")).singleElement().satisfies(file -> {
            assertThat(file.location()).isEqualTo(inside);
            assertThat(file.bytes()).isEqualTo(3);
        });
        storage.deleteFolder(folder + "/orders");
        assertThat(storage.exists(inside)).isFalse();
        assertThat(storage.list(folder)).extracting(StoredFile::location).containsExactly(beside);
    }

    @Test
    void aCopyOutlivesItsSourceEvenIfEmpty() {
        for (String content : List.of("text", "")) {
            String source = put("source", content);
            String copy = folder + "/copy" + content;
            storage.copy(source, copy);
            storage.delete(List.of(source, folder + "/never-there"));
            assertThat(storage.readable(copy, temporary)).hasContent(content);
        }
    }

    @Test
    void aWriterThatFailsLeavesNothing() {
        assertThatThrownBy(() -> storage.write(folder + "/half", file -> {
                    Files.writeString(file, "half");
                    throw new IOException("cut off");
                }))
                .hasMessage("cut off");
        assertThat(storage.list(folder)).isEmpty();
    }

    @Test
    void whatOneJobStoresAnotherProcessFetches() throws IOException {
        String location = folder + "/attempt/part.parquet";
        try (LocalFiles job = storage.localFiles()) {
            Path file = Files.writeString(job.newFolder(folder + "/attempt").resolve("part.parquet"), "rows");
            job.store(Map.of(file, location));
        }
        try (Storage other = open();
                LocalFiles job = other.localFiles()) {
            assertThat(Path.of(job.fetch(List.of(location), new Cancellation()).get(0)))
                    .hasContent("rows");
        }
    }
}
