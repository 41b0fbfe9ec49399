package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

@OnSharedStack
class ReadmeIT {
    private static final Path README = Stack.ROOT.resolve("README.md");

    /** The shared stack has run the first block's commands, and this build is its last. */
    @Test
    void itsCommandsWorkAsTheyAreWritten() throws IOException {
        List<String> blocks = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(Files.readString(README))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks).hasSize(2);
        assertThat(blocks.get(0).lines().map(line -> line.replaceFirst(" +#.*", "")))
                .containsExactly("./assay demo", "./assay down", "mvn verify");
        Path clone = Folders.create(stack.folder.resolve("readme"));
        Files.createSymbolicLink(clone.resolve("assay"), Stack.ROOT.resolve("assay"));

        stack.shell(blocks.get(1), clone).exits(0).says("business", "seats: below the minimum of 1");

        stack.assay("remove", "model", "gold.seats_by_plan", "--purge").exits(0);
        stack.assay("remove", "dataset", "signups", "--purge").exits(0);
    }
}
