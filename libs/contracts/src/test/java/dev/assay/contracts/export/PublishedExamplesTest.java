package dev.assay.contracts.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.assay.contracts.Published;
import dev.assay.contracts.diff.ContractDiff;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.read.ContractReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class PublishedExamplesTest {
    @TestFactory
    Stream<DynamicTest> areReadAndExported(@TempDir Path folder) throws IOException {
        List<Path> files = Published.contracts();
        assertThat(files).hasSizeGreaterThanOrEqualTo(23);
        return files.stream()
                .map(file -> dynamicTest(file.getFileName().toString(), () -> {
                    Contract contract = read(file);
                    assertThat(ContractDiff.between(contract, read(file)).changes())
                            .isEmpty();
                    Parsers.assertEveryExportIsRead(contract, folder);
                    Parsers.assertValidOdcs(ExportFormat.ODCS.export(contract));
                }));
    }

    private static Contract read(Path file) throws IOException {
        return ContractReader.read(file.toString(), ContractReader.decode(Files.readAllBytes(file)))
                .orThrow();
    }
}
