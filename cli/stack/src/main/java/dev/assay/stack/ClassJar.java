package dev.assay.stack;

import dev.assay.core.Folders;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipFile;

/** Copies classes out of libraries into one jar, which can stand ahead of them on a class path and change nothing. */
final class ClassJar {
    private static final List<Attributes.Name> PACKAGE_FACTS = List.of(
            Attributes.Name.IMPLEMENTATION_TITLE,
            Attributes.Name.IMPLEMENTATION_VERSION,
            Attributes.Name.SPECIFICATION_VERSION);

    private ClassJar() {}

    /** @param names classes such as {@code java/lang/String}, and files; those that no library has are left out */
    static void write(Set<String> names, List<Path> libraries, Path jar) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        Map<String, byte[]> classes = new LinkedHashMap<>();
        for (Path library : libraries) {
            try (JarFile source = new JarFile(library.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
                Manifest own = Objects.requireNonNullElseGet(source.getManifest(), Manifest::new);
                if (sealsPackages(own)) {
                    continue;
                }
                for (JarEntry entry : source.versionedStream().toList()) {
                    String name = entry.getName();
                    if (names.contains(name.replaceFirst("\\.class$", "")) && !classes.containsKey(name)) {
                        try (InputStream code = source.getInputStream(entry)) {
                            classes.put(name, code.readAllBytes());
                        }
                        describePackage(name, own, manifest);
                    }
                }
            }
        }
        Path draft = jar.resolveSibling(jar.getFileName() + ".draft");
        try (JarOutputStream out =
                new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)), manifest)) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<String, byte[]> each : classes.entrySet()) {
                out.putNextEntry(new JarEntry(each.getKey()));
                out.write(each.getValue());
            }
        }
        Folders.makeDurable(draft);
        Files.move(draft, jar, StandardCopyOption.ATOMIC_MOVE);
    }

    /** All of a sealed package must come from one jar. */
    private static boolean sealsPackages(Manifest manifest) {
        return Stream.concat(Stream.of(manifest.getMainAttributes()), manifest.getEntries().values().stream())
                .anyMatch(section -> Boolean.parseBoolean(section.getValue(Attributes.Name.SEALED)));
    }

    /** Some libraries read their own version from their package. */
    private static void describePackage(String className, Manifest source, Manifest target) {
        String folder = className.substring(0, className.lastIndexOf('/') + 1);
        for (Attributes.Name fact : PACKAGE_FACTS) {
            String value = source.getMainAttributes().getValue(fact);
            if (value != null && !folder.isEmpty()) {
                target.getEntries()
                        .computeIfAbsent(folder, unused -> new Attributes())
                        .putIfAbsent(fact, value);
            }
        }
    }
}
