package dev.assay.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Folders;
import dev.assay.ingest.bronze.FileFuzzer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Holds each target's checks against the inputs that fuzzing starts from, among which a mended finding is kept. */
class SavedInputsTest {
    @TestFactory
    Stream<DynamicTest> contracts() {
        return replay("contracts", ContractFuzzer::fuzzerTestOneInput);
    }

    @TestFactory
    Stream<DynamicTest> files() {
        return replay("files", FileFuzzer::fuzzerTestOneInput);
    }

    @TestFactory
    Stream<DynamicTest> values() {
        return replay("values", ValueFuzzer::fuzzerTestOneInput);
    }

    @TestFactory
    Stream<DynamicTest> sql() {
        return replay("sql", SqlFuzzer::fuzzerTestOneInput);
    }

    private static Stream<DynamicTest> replay(String name, ThrowingConsumer<byte[]> target) {
        List<Path> inputs = Folders.children(Path.of(System.getProperty("assay.root"), "fuzz/inputs", name));
        assertThat(inputs).isNotEmpty();
        return DynamicTest.stream(
                inputs.stream(),
                input -> input.getFileName().toString(),
                input -> target.accept(Files.readAllBytes(input)));
    }
}
