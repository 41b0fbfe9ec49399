package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.Certificates;
import dev.assay.core.ErrorCode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the environment variables ask of the local stack. Making one writes nothing. */
public final class StackSettings {
    public static final String DEFAULT_HOME = ".assay";
    private static final int LOWEST_PORT = 1024;
    private static final int HIGHEST_FIRST_PORT = 65_536 - PortBlock.SIZE;

    private final Map<String, String> variables;
    private final Path installation;
    private final Path workingDirectory;
    private final Path home;
    private final Optional<PortBlock> ports;
    private final List<Origin> origins;
    private final Optional<Replicas> replicas;

    StackSettings(Map<String, String> env, Path installation, Path workingDirectory) {
        Map<String, String> merged = new HashMap<>(System.getenv());
        merged.keySet().removeIf(name -> name.startsWith("ASSAY_"));
        merged.putAll(env);
        this.variables = Map.copyOf(merged);
        this.installation = installation.toAbsolutePath().normalize();
        this.workingDirectory = workingDirectory;
        this.home = value("ASSAY_HOME")
                .map(path -> workingDirectory.resolve(path).normalize())
                .orElseGet(() -> nearestHome(workingDirectory));
        this.ports = value("ASSAY_PORT").map(StackSettings::parsePorts);
        this.replicas = value(Replicas.SETTING).map(Replicas::parse);
        this.origins = parseOrigins(value("ASSAY_SERVERS").orElse("auto"));
    }

    /**
     * Reads the settings.
     *
     * @param env all the ASSAY_* variables that count; any other that it lacks, such as PATH, is this process's
     * @param installation the folder with environment.yml and the services' modules
     */
    public static StackSettings fromEnvironment(Map<String, String> env, Path installation) {
        return new StackSettings(env, installation, Path.of("").toAbsolutePath());
    }

    public Path home() {
        return home;
    }

    /** The authorities to trust besides Java's. */
    public Optional<Path> ca() {
        return file(Certificates.CA).map(Path::of);
    }

    Path installation() {
        return installation;
    }

    Optional<PortBlock> ports() {
        return ports;
    }

    /** Where servers are installed. Homes may share the folder. */
    Path programs() {
        return value("ASSAY_PROGRAMS")
                .map(path -> Path.of(path).toAbsolutePath().normalize())
                .orElse(home.resolve("programs"));
    }

    /** The places to look for a server before falling back to the embedded one, in order. */
    List<Origin> origins() {
        return origins;
    }

    Optional<Replicas> replicas() {
        return replicas;
    }

    Map<String, String> variables() {
        return variables;
    }

    Optional<String> value(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
    }

    /** Absolute, since the services run in another directory. */
    Optional<String> file(String name) {
        return value(name)
                .map(path -> workingDirectory.resolve(path).normalize().toString());
    }

    private static Path nearestHome(Path workingDirectory) {
        for (Path folder = workingDirectory; folder != null; folder = folder.getParent()) {
            if (Files.isDirectory(folder.resolve(DEFAULT_HOME))) {
                return folder.resolve(DEFAULT_HOME);
            }
        }
        return workingDirectory.resolve(DEFAULT_HOME);
    }

    private static PortBlock parsePorts(String text) {
        int first = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
        if (first < LOWEST_PORT || first > HIGHEST_FIRST_PORT) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    "ASSAY_PORT is \"%s\", but it must be a number from %d to %d: the first of %d ports."
                            .formatted(text, LOWEST_PORT, HIGHEST_FIRST_PORT, PortBlock.SIZE));
        }
        return new PortBlock(first);
    }

    private static List<Origin> parseOrigins(String text) {
        return switch (text) {
            case "auto" -> List.of(Origin.CONDA, Origin.PATH);
            case "path" -> List.of(Origin.PATH);
            case "embedded" -> List.of();
            default ->
                throw new AssayException(
                        ErrorCode.SETTING_INVALID,
                        "ASSAY_SERVERS is \"%s\", but it must be auto, path or embedded.".formatted(text));
        };
    }
}
