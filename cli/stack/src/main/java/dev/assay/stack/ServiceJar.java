package dev.assay.stack;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;

/** What a service's manifest says, and so what {@code java -jar} would do with it. */
record ServiceJar(Path path, String mainClass, List<String> opens, List<Path> libraries) {

    static ServiceJar read(Path path) throws IOException {
        try (JarFile jar = new JarFile(path.toFile(), false)) {
            Attributes manifest = jar.getManifest().getMainAttributes();
            return new ServiceJar(
                    path,
                    manifest.getValue(Attributes.Name.MAIN_CLASS),
                    words(manifest, "Add-Opens"),
                    words(manifest, "Class-Path").stream()
                            .map(path::resolveSibling)
                            .toList());
        }
    }

    /** The JVM's arguments that run it with another jar ahead of its own. */
    List<String> argumentsBehind(Path first) {
        List<String> arguments = new ArrayList<>();
        opens.forEach(opened -> arguments.add("--add-opens=" + opened + "=ALL-UNNAMED"));
        arguments.addAll(List.of("-cp", first + File.pathSeparator + path, mainClass));
        return arguments;
    }

    private static List<String> words(Attributes manifest, String name) {
        return Arrays.stream(
                        Objects.requireNonNullElse(manifest.getValue(name), "").split(" "))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
