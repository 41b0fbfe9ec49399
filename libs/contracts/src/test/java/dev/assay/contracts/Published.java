package dev.assay.contracts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The standards' own examples and schemas, which are kept beside the repository. */
public final class Published {
    private Published() {}

    public static Path path(String name) {
        Path path = Path.of(System.getProperty("assay.root"))
                .resolveSibling("shared/data")
                .resolve(name);
        if (System.getenv("CI") == null || System.getenv("ASSAY_TESTS_WITHOUT_DATA") != null) {
            assumeTrue(Files.exists(path), path + " is missing");
        }
        assertThat(path).exists();
        return path;
    }

    public static List<Path> contracts() throws IOException {
        try (Stream<Path> odcs = Files.walk(path("odcs/examples"));
                Stream<Path> dcs = Files.list(path("dcs"))) {
            return Stream.concat(odcs, dcs)
                    .filter(file -> file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        }
    }
}
