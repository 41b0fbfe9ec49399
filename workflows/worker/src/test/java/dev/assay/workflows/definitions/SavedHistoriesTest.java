package dev.assay.workflows.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.runs.Run;
import dev.assay.core.Folders;
import dev.assay.core.Service;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A workflow that a release began can go on under this code. */
class SavedHistoriesTest {
    private static final Path SAVED = Path.of("src/test/histories");

    @AutoClose
    private static final TimeSkipping TIME = new TimeSkipping(Map.of());

    private final Worker worker = TIME.temporal.getWorkerFactory().getWorker(Service.WORKFLOWS.taskQueue());

    static List<Path> histories() {
        return Folders.children(SAVED).stream()
                .flatMap(release -> Folders.children(release).stream())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("histories")
    void itReplays(Path file) throws IOException {
        WorkflowExecutionHistory history = WorkflowExecutionHistory.fromJson(Files.readString(file));

        assertThatCode(() -> worker.replayWorkflowExecution(history)).doesNotThrowAnyException();
    }

    @Test
    void oneWithAnotherStepDoesNot() throws IOException {
        String altered =
                Files.readString(SAVED.resolve("0.1.0/Promote-1.json")).replace("\"PromoteToSilver\"", "\"Polish\"");

        assertThatThrownBy(() -> worker.replayWorkflowExecution(WorkflowExecutionHistory.fromJson(altered)))
                .hasStackTraceContaining("NonDeterministic");
    }

    @Test
    void everyKindOfWorkflowHasOne() {
        assertThat(histories())
                .map(file -> file.getFileName().toString().split("-")[0].toUpperCase(Locale.ROOT))
                .containsAll(Stream.of(Run.Kind.values()).map(Run.Kind::name).toList())
                .contains("DEPRECATION", "WATCHFRESHNESS");
    }
}
