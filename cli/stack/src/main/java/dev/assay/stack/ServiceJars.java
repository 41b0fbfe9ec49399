package dev.assay.stack;

import dev.assay.core.Service;
import dev.assay.core.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Says how to run each service's jar, for one start of the stack. Half of a service's start goes into loading the
 * libraries that all six have, so the first start lists their classes, and later ones share {@link CommonClasses}.
 */
final class ServiceJars {
    private final Installation installation;
    private final Path programs;
    private final List<Path> classLists = new ArrayList<>();
    private @Nullable CommonClasses common;

    ServiceJars(StackSettings settings) {
        this.installation = new Installation(settings.installation());
        this.programs = settings.programs();
    }

    /** The last of the JVM's arguments. */
    List<String> arguments(Service service, Path scratch) throws IOException {
        Path jar = installation.require(service);
        List<String> arguments = new ArrayList<>();
        CommonClasses classes = common();
        if (classes.isReady()) {
            arguments.add("-XX:SharedArchiveFile=" + classes.archive());
            arguments.addAll(ServiceJar.read(jar).argumentsBehind(classes.jar()));
            return arguments;
        }
        if (classes.isDue()) {
            Path list = scratch.resolve("classes.txt");
            classLists.add(list);
            arguments.add("-XX:DumpLoadedClassList=" + list);
        }
        arguments.addAll(List.of("-jar", jar.toString()));
        return arguments;
    }

    /** Call it once the services are ready. */
    void speedUpTheNextStart() {
        try {
            if (!classLists.isEmpty()) {
                common().makeInBackground(classLists);
            }
        } catch (IOException | UncheckedIOException e) {
            // The programs' folder may be read-only, which costs only time.
        }
    }

    CommonClasses common() throws IOException {
        if (common == null) {
            List<Path> libraries = commonLibraries();
            Path place = programs.toFile().getCanonicalFile().toPath();
            StringBuilder identity = new StringBuilder(ClassArchive.thisJava()).append(place);
            for (Path library : libraries) {
                identity.append(' ').append(library.getFileName()).append(' ').append(content(library));
            }
            common = new CommonClasses(
                    place.resolve(CommonClasses.PREFIX
                            + Sha256.of(identity.toString()).substring(0, 16)),
                    libraries);
        }
        return common;
    }

    /** Without Assay's own, so that the archive outlasts a rebuild. */
    private List<Path> commonLibraries() throws IOException {
        List<Path> libraries = new ArrayList<>(
                ServiceJar.read(installation.require(Service.WORKFLOWS)).libraries());
        libraries.removeIf(library -> name(library).matches("(modified-)?dev\\.assay\\..*|.*-SNAPSHOT.*"));
        for (Service service : Service.values()) {
            Set<String> names = ServiceJar.read(installation.require(service)).libraries().stream()
                    .map(ServiceJars::name)
                    .collect(Collectors.toSet());
            libraries.removeIf(library -> !names.contains(name(library)));
        }
        // Only workflows has no engine, and no other library looks for this one.
        ServiceJar.read(installation.require(Service.SILVER)).libraries().stream()
                .filter(library -> name(library).startsWith("org.duckdb."))
                .forEach(libraries::add);
        return libraries;
    }

    /** A released library never changes, but Quarkus takes from some the classes that it rewrites. */
    private static long content(Path library) throws IOException {
        if (!name(library).startsWith("modified-")) {
            return library.toFile().length();
        }
        CRC32 checksum = new CRC32();
        checksum.update(Files.readAllBytes(library));
        return checksum.getValue();
    }

    private static String name(Path library) {
        return library.getFileName().toString();
    }
}
