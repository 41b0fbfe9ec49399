package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.stack.CondaEnvironment;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the commands of docs/operations/temporal.md, as they stand there, against the demo's tables. */
@OnSharedStack
class TemporalCliIT {
    private static Map<String, String> variables;

    @BeforeAll
    static void findTemporal() {
        Optional<Path> program = CondaEnvironment.install(
                        Stack.ROOT.resolve("environment.yml"), Stack.PROGRAMS, System.getenv(), line -> {})
                .map(environment -> environment.program("temporal"));
        Needs.that(program.isPresent(), "Temporal's command line comes from conda-forge");
        variables = Map.of(
                "PATH",
                program.orElseThrow().getParent() + File.pathSeparator + System.getenv("PATH"),
                "TEMPORAL_ADDRESS",
                URI.create(stack.url("temporal")).getAuthority());
    }

    private static Result shell(String script) {
        return Result.of(List.of("sh", "-ec", script), variables, stack.folder);
    }

    private static JsonNode awaitRun(String idPrefix) {
        String runId = await().atMost(Duration.ofSeconds(60))
                .until(
                        () -> stack.assay("runs", "--json")
                                .json()
                                .valueStream()
                                .map(run -> run.path("run_id").asText())
                                .filter(id -> id.startsWith(idPrefix))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        return stack.assay("runs", runId, "--wait", "--json").exits(0).json();
    }

    @Test
    void theManualsCommandsStartRunsThatAssayShows() throws IOException {
        List<String> blocks = Pattern.compile("```sh\n(temporal .*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Stack.ROOT.resolve("docs/operations/temporal.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks).hasSize(4);

        shell(blocks.get(0)).exits(0);
        JsonNode first = awaitRun("refresh-orders");
        assertThat(first.path("kind").asText()).isEqualTo("refresh");
        assertThat(first.findValuesAsText("table")).contains("gold.daily_revenue");

        shell(blocks.get(1)).exits(0).says("already_loaded");

        shell(blocks.get(2)).exits(0);
        JsonNode scheduled = awaitRun("nightly-revenue-2");
        assertThat(scheduled.path("status").asText()).isEqualTo("published");
        assertThat(scheduled.path("trace_id").asText()).hasSize(32);
        stack.assay("runs").exits(0).says(scheduled.path("run_id").asText());
        shell(blocks.get(3)).exits(0).says("nightly-revenue");

        // The same id again is another run.
        shell(blocks.get(0)).exits(0);
        assertThat(awaitRun("refresh-orders~").path("started_at")).isEqualTo(first.path("started_at"));
        assertThat(awaitRun("refresh-orders").path("started_at")).isNotEqualTo(first.path("started_at"));
    }

    @Test
    void aMissingOrUnreadableInputFailsTheWorkflow() {
        String start = "temporal workflow execute --task-queue assay-workflows --type Refresh --execution-timeout 60s";

        shell(start).exits(1).says("needs an input");
        shell(start + " --input '{\"models\": [\"daily_revenue\"]}'").exits(1).says("is not a table's name");
    }
}
