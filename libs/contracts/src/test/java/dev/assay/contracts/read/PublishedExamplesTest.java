package dev.assay.contracts.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.assay.contracts.Published;
import dev.assay.core.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class PublishedExamplesTest {
    @TestFactory
    Stream<DynamicTest> readWithoutAnError() throws IOException {
        return Published.contracts().stream()
                .map(file -> dynamicTest(
                        file.getFileName().toString(),
                        () -> assertThat(ContractReader.read(file.toString(), Files.readString(file))
                                        .findings())
                                .filteredOn(Finding::refuses)
                                .isEmpty()));
    }
}
