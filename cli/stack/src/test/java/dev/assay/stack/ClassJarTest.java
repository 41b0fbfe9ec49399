package dev.assay.stack;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassJarTest {
    @TempDir
    Path folder;

    @Test
    void itHoldsWhatTheClassPathWouldHaveGivenAndNoResource() throws IOException {
        List<Path> libraries = List.of(
                library(
                        "first",
                        Map.of("Multi-Release", "true", "Implementation-Version", "1.2"),
                        "a/Twice.class",
                        "a/Newer.class",
                        "a/Unused.class",
                        "a/Twice.txt",
                        "META-INF/versions/11/a/Newer.class",
                        "META-INF/versions/999/a/Newer.class"),
                library("second", Map.of(), "a/Twice.class", "b/Plain.class"),
                library("sealed", Map.of("Sealed", "true"), "c/Sealed.class"));
        Path jar = folder.resolve("classes.jar");

        ClassJar.write(Set.of("a/Twice", "a/Newer", "b/Plain", "c/Sealed", "java/lang/String"), libraries, jar);

        try (JarFile written = new JarFile(jar.toFile())) {
            Map<String, String> contents = new TreeMap<>();
            for (JarEntry entry : written.stream().skip(1).toList()) {
                contents.put(
                        entry.getName(),
                        new String(written.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8));
            }
            assertThat(contents)
                    .isEqualTo(Map.of(
                            "a/Twice.class", "first a/Twice.class",
                            "a/Newer.class", "first META-INF/versions/11/a/Newer.class",
                            "b/Plain.class", "second b/Plain.class"));
            assertThat(written.getManifest().getAttributes("a/").getValue("Implementation-Version"))
                    .isEqualTo("1.2");
        }
    }

    private Path library(String name, Map<String, String> facts, String... entries) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        facts.forEach(manifest.getMainAttributes()::putValue);
        Path jar = folder.resolve(name + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            for (String entry : entries) {
                out.putNextEntry(new JarEntry(entry));
                out.write((name + " " + entry).getBytes(StandardCharsets.UTF_8));
            }
        }
        return jar;
    }
}
