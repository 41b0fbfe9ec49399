package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the commands of docs/deployment.md. */
@OnSharedStack
class BackupIT {
    private static final String PEOPLE = "SELECT id, email FROM silver.members ORDER BY id";

    @Test
    void aHomeThatIsDestroyedComesBackWithItsKeysAndItsUnfinishedRun() throws IOException {
        Path project = stack.project(
                "members",
                "name: id, logicalType: string, primaryKey: true, customProperties: {subject: member}",
                "name: email, logicalType: string, customProperties: {pii: true}");
        stack.write("members/gold/member_count.sql", "SELECT count(*) AS members FROM silver.members");
        stack.assay("apply", project).exits(0);
        String first = "id,email\nm1,one@example.com\n";
        stack.load("members", first).exits(0);
        stack.kill("gold-service");
        String unfinished = stack.load("members", "id,email\nm2,two@example.com\n", "--no-wait", "--json")
                .exits(0)
                .json()
                .path("run_id")
                .asText();
        await().atMost(Duration.ofMinutes(3)).until(stack.local()::hasClassArchive);
        stack.assay("down").exits(0);

        documented("Back up");
        Folders.deleteTree(stack.home);
        documented("Restore");

        assertAnIncompleteRestoreIsRefused();
        stack.assay("up").exits(0);
        stack.assay("runs", unfinished, "--wait").exits(0).says("published");
        assertThat(stack.rows("SELECT members FROM gold.member_count")).containsExactly("2");
        stack.load("members", first).exits(0).says("already loaded");
        stack.load("members", "id,email\nm1,new@example.com\n").exits(0).says("1 updated");
        stack.assay("rebuild", "silver.members").exits(0);
        assertThat(stack.rows(PEOPLE)).containsExactly("m1,new@example.com", "m2,two@example.com");

        Path maps = Path.of("/proc", stack.service("silver-service").path("pid").asText(), "maps");
        if (Files.exists(maps)) {
            assertThat(Files.readString(maps))
                    .as("a later start maps the archive of classes")
                    .containsPattern("/classes-[0-9a-f]+/[0-9-]+\\.jsa");
        }
    }

    private static void assertAnIncompleteRestoreIsRefused() throws IOException {
        Path key = stack.home.resolve("secrets/master-key");
        Path aside = Files.move(key, stack.folder.resolve("key aside"));
        Result keyless = stack.assay("up");
        Files.move(aside, key);
        keyless.exits(2).says("master key", "is missing", "Nothing was started");

        if (!Folders.children(stack.home.resolve("lake")).isEmpty()) {
            Path moved = Files.move(stack.home, stack.folder.resolve("moved"));
            Result elsewhere = stack.assayWith(Map.of("ASSAY_HOME", moved.toString()), "", "up");
            Files.move(moved, stack.home);
            elsewhere.exits(2).says("was made at " + stack.home, "Nothing was started");
        }
    }

    /** The lines of the block under that heading, but for Assay's own commands. */
    private static void documented(String heading) throws IOException {
        Matcher block = Pattern.compile("### " + heading + "\n.*?```sh\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Stack.ROOT.resolve("docs/deployment.md")));
        assertThat(block.find()).isTrue();
        Result.of(
                        List.of("sh", "-ec", block.group(1).replaceAll("(?m)^assay .*$", "")),
                        Map.of("ASSAY_HOME", stack.home.toString()),
                        stack.folder)
                .exits(0);
    }
}
