package dev.assay.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.storage.FolderStorage;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagedFilesTest {
    @TempDir
    Path folder;

    @Test
    void foldersSortInTheOrderOfWritingAndNoOtherAttemptHasThem() {
        List<String> first = foldersOfAnAttempt();
        assertThat(first).isSorted().doesNotHaveDuplicates().doesNotContainAnyElementsOf(foldersOfAnAttempt());
    }

    private List<String> foldersOfAnAttempt() {
        try (StagedFiles staged = new StagedFiles(new FolderStorage(folder), folder + "/data")) {
            return Stream.generate(staged::newFolder)
                    .limit(12)
                    .map(Path::toString)
                    .toList();
        }
    }
}
