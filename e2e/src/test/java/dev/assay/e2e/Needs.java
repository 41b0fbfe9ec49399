package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.assay.stack.CondaEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What some tests need and a user's machine may lack. They skip without it, except in CI. */
final class Needs {
    private Needs() {}

    static void that(boolean present, String otherwise) {
        if (System.getenv("CI") == null) {
            assumeTrue(present, otherwise);
        }
        assertThat(present).as(otherwise).isTrue();
    }

    static Path publicData(String name) {
        Path path = Stack.ROOT.resolveSibling("shared/data").resolve(name);
        assumeTrue(Files.exists(path) || System.getenv("ASSAY_TESTS_WITHOUT_DATA") == null, path + " is missing");
        that(Files.exists(path), path + " is missing");
        return path;
    }

    static boolean hasPgDump() {
        return CondaEnvironment.install(
                        Stack.ROOT.resolve("environment.yml"), Stack.PROGRAMS, System.getenv(), line -> {})
                .isPresent();
    }

    static void pgDump() {
        that(
                hasPgDump(),
                "All else held, but no backup was made: pg_dump comes from conda-forge, and there is no micromamba, mamba or conda");
    }

    static Path pyIceberg() {
        Optional<CondaEnvironment> environment = CondaEnvironment.install(
                Stack.ROOT.resolve("e2e/second-reader.yml"), Stack.PROGRAMS, System.getenv(), line -> {});
        that(environment.isPresent(), "PyIceberg comes from conda-forge, and there is no micromamba, mamba or conda");
        return environment.orElseThrow().program("python");
    }
}
