package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Runs each {@code sh} block of docs/tutorial.md as it stands. It must exit as a closing {@code # exits N} says, or else
 * with 0. A {@code text} block right after it has whole lines of its output, with {@code ...} for any text.
 */
@OnSharedStack
class TutorialIT {
    private static final Pattern STEP = Pattern.compile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?");
    private static final Pattern EXITS = Pattern.compile("# exits (\\d)\n\\z");

    @Test
    void itsCommandsGiveWhatThePageShows() throws IOException {
        String page = Files.readString(Stack.ROOT.resolve("docs/tutorial.md"));
        List<MatchResult> steps = STEP.matcher(page).results().toList();
        assertThat(STEP.matcher(page).replaceAll(""))
                .as("the page without its steps")
                .doesNotContain("```");
        assertThat(steps).isNotEmpty();
        Path clone = Folders.create(stack.folder.resolve("tutorial"));
        Files.createSymbolicLink(clone.resolve("assay"), Stack.ROOT.resolve("assay"));

        for (MatchResult step : steps) {
            String script = step.group(1);
            Result result = stack.shell("exec 2>&1\n" + script, clone).exits(statusOf(script));
            if (step.group(2) != null) {
                assertThat(result.out()).as(script).containsPattern(shown(step.group(2)));
            }
        }
    }

    @AfterEach
    void removeItsTables() {
        stack.assay("remove", "model", "gold.ticket_sales", "--purge").exits(0);
        stack.assay("remove", "dataset", "tickets", "--purge").exits(0);
    }

    private static int statusOf(String script) {
        return EXITS.matcher(script)
                .results()
                .map(status -> Integer.valueOf(status.group(1)))
                .findFirst()
                .orElse(0);
    }

    private static Pattern shown(String output) {
        return Pattern.compile(
                Stream.of(output.stripTrailing().split("\\.\\.\\.", -1))
                        .map(Pattern::quote)
                        .collect(Collectors.joining(".*", "^", "$")),
                Pattern.DOTALL | Pattern.MULTILINE);
    }
}
