package dev.assay.e2e;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every module that has main code, and the classes that it has compiled. */
final class Compiled {
    private static final Pattern MODULE = Pattern.compile("<module>(.+)</module>");

    static final List<Path> MODULES = below(Stack.ROOT)
            .filter(module -> Files.isDirectory(module.resolve("src/main/java")))
            .toList();
    static final List<Path> FOLDERS =
            MODULES.stream().map(module -> module.resolve("target/classes")).toList();
    static final JavaClasses CLASSES = importAll();

    private Compiled() {}

    private static Stream<Path> below(Path parent) {
        try {
            return MODULE.matcher(Files.readString(parent.resolve("pom.xml")))
                    .results()
                    .map(module -> parent.resolve(module.group(1)))
                    .flatMap(module -> Stream.concat(Stream.of(module), below(module)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JavaClasses importAll() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter().importPaths(FOLDERS);
    }
}
