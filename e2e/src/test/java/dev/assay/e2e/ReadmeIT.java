package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnSharedStack
class ReadmeIT {
    private static final Path README = Stack.ROOT.resolve("README.md");

    /** The shared stack has run the first block's commands, and this build is its last. */
    @Test
    void itsCommandsWorkAsTheyAreWritten() throws IOException {
        List<String> blocks = matches("(?s)```sh\n(.*?)```", README);
        assertThat(blocks).hasSize(2);
        assertThat(blocks.get(0).lines().map(line -> line.replaceFirst(" +#.*", "")))
                .containsExactly("./assay demo", "./assay down", "mvn verify");
        Path clone = Folders.create(stack.folder.resolve("readme"));
        Files.createSymbolicLink(clone.resolve("assay"), Stack.ROOT.resolve("assay"));

        stack.shell(blocks.get(1), clone).exits(0).says("business", "seats: below the minimum of 1");

        stack.assay("remove", "model", "gold.seats_by_plan", "--purge").exits(0);
        stack.assay("remove", "dataset", "signups", "--purge").exits(0);
    }

    @Test
    void everyLinkBetweenThePagesLeadsSomewhere() throws IOException {
        for (Path page : Stream.concat(Stream.of(README), Folders.children(Stack.ROOT.resolve("docs")).stream())
                .filter(file -> file.toString().endsWith(".md"))
                .toList()) {
            for (String link : matches("\\]\\((?!https?:)([^) ]+)\\)", page)) {
                String[] parts = link.split("#");
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                assertThat(target).as("%s in %s", link, page).exists();
                if (parts.length > 1) {
                    assertThat(matches("(?m)^#+ (.*)", target))
                            .as("%s in %s", link, page)
                            .map(heading -> heading.toLowerCase(Locale.ROOT)
                                    .replaceAll("[^\\w -]", "")
                                    .replace(' ', '-'))
                            .contains(parts[1]);
                }
            }
        }
    }

    private static List<String> matches(String pattern, Path file) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
